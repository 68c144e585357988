#include "carom/io/table/table_reader.hpp"

#include "carom/io/table/csv_record.hpp"
#include "carom/model/problem.hpp"
#include "support/catch.hpp"

namespace carom {
namespace {

/// The table as plain CSV, or the message that refuses it.
std::string table_as_read(std::string bytes) {
    try {
        TableReader table("file", std::move(bytes));
        std::string text;
        for (const std::string& column : table.columns()) text += column + ',';
        text.back() = '\n';
        while (table.next()) {
            for (std::size_t column = 0; column < table.columns().size(); ++column) {
                text.append(table.text(column)) += ',';
            }
            text.back() = '\n';
        }
        return text;
    } catch (const InputError& error) {
        return describe(error.problems().front());
    }
}

std::string dump_frame(const std::string& box, const std::string& attributes,
                       const std::string& atom) {
    return "ITEM: TIMESTEP\n100\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS " + box +
           "\nITEM: ATOMS " + attributes + '\n' + atom + '\n';
}

const std::string upright_box = "pp pp pp\n-2 2\n0 10\n1 2";

}  // namespace

TEST_CASE("a CSV record has quotes, padding and line ends within quotes") {
    CsvRecord record(',');
    CHECK_FALSE(record.start(" a , \"b,\"\"c\n"));
    REQUIRE(record.resume("d\",=\"007\",\n"));
    CHECK(record.size() == 4);
    CHECK(record[0] == "a");
    CHECK(record[1] == "b,\"c\nd");
    CHECK(record[2] == "007");
    CHECK(record[3].empty());
}

TEST_CASE("frame and particle stand in for t and id, but only where those are missing") {
    CHECK(table_as_read("x,Frame,particle\n1,2,3\n") == "x,t,id\n1,2,3\n");
    CHECK(table_as_read("frame,x,frame,particle\n2,1,2,3\n") == "t,x,id\n2,1,3\n");
    CHECK(table_as_read("t,id,frame,particle\n1,a,2,3\n") == "t,id,frame,particle\n1,a,2,3\n");
    CHECK(table_as_read(R"({"frame":2,"track_id":3}{"track_id":4,"frame":5})") ==
          "t,id\n2,3\n5,4\n");
    CHECK(TableReader("file", "frame,x\n").counts_frames());
    CHECK_FALSE(TableReader("file", "frame,time,x\n").counts_frames());
}

TEST_CASE("extended XYZ has the columns that its properties name") {
    CHECK(
        table_as_read("1\nnote=\"Time=9\" Properties=species:S:1:pos:R:3:orientation:R:4:"
                      "id:I:1:name:S:1:force:R:2 Time = 0.5\nX 1 2 3 0 0 0.6 0.8 1 a%20b% 7 8\n") ==
        "t,id,x,y,z,qw,qx,qy,qz,force.1,force.2\n0.5,a b%,1,2,3,0.8,0,0,0.6,7,8\n");
    CHECK(table_as_read("1\r\nProperties=pos:R:3:momenta:R:3:masses:R:1 step=7\r\n1 2 3 2 4 6 2") ==
          "t,x,y,z,vx,vy,vz,mass,id\n7,1,2,3,1,2,3,2,1\n");
    CHECK(table_as_read("1\nProperties=pos:R:3:omega:R:3 dimensions=2\n1 2 0 0 0 5\n") ==
          "t,x,y,omega,id\n0,1,2,5,1\n");
}

TEST_CASE("plain XYZ counts its frames and its bodies") {
    CHECK(table_as_read("2\n\nC 1 2 3\nH 4 5 6\n\n0\n\n1\nthird\nC 7 8 9\n\n") ==
          "t,x,y,z,species,id\n0,1,2,3,C,1\n0,4,5,6,H,2\n2,7,8,9,C,1\n");
    CHECK(table_as_read("2024\nid x y z\na 1 2 3\n") == "id,x,y,z\na,1,2,3\n");
}

TEST_CASE("a LAMMPS dump is read in carom's names") {
    CHECK(table_as_read(dump_frame(upright_box, "id type xu yu diameter omegaz", "4 1 5 6 3 7")) ==
          "t,id,type,xu,yu,radius,omega,x,y\n100,4,1,5,6,1.5,7,5,6\n");
    CHECK(table_as_read("ITEM: UNITS\nsi\nITEM: TIME\n0.25\n" +
                        dump_frame(upright_box, "z quatw omegaz", "1 2 3")) ==
          "t,z,qw,wz,id\n0.25,1,2,3,1\n");
}

TEST_CASE("scaled coordinates are shares of the edges of the box") {
    const auto place = [](const std::string& box) {
        return table_as_read(dump_frame(box, "id xs ys zs", "1 0.25 0.5 1"));
    };
    CHECK(place(upright_box) == "t,id,x,y,z\n100,1,-1,5,2\n");
    // From the origin (1, 1, 1), with the edges (4, 0, 0), (2, 10, 0) and (-1, 3, 1).
    CHECK(place("xy xz yz pp pp pp\n0 7 2\n1 14 -1\n1 2 3") == "t,id,x,y,z\n100,1,2,9,2\n");
    CHECK(place("abc origin pp pp pp\n4 0 0 1\n2 10 0 1\n-1 3 1 1") == "t,id,x,y,z\n100,1,2,9,2\n");
}

TEST_CASE("frames that are cut off or do not match are refused with their line") {
    const std::string frame = "2\nProperties=pos:R:3 Time=1\n1 2 3\n4 5 6\n";
    CHECK(table_as_read(frame + "2\nProperties=pos:R:3 Time=2\n1 2 3\n") ==
          "file:7: the file is cut off in the middle of a frame");
    CHECK(table_as_read(frame.substr(0, frame.size() - 3)) ==
          "file:4: expected the 3 values of body 2 of 2, but found 2; the file may be cut off");
    CHECK(table_as_read(frame + "7 8 9\n") == "file:5: expected a count, not \"7 8 9\"");
    CHECK(table_as_read(frame + "1\nProperties=velo:R:3 Time=2\n1 2 3\n") ==
          "file:6: the columns are not those of the first frame");
    CHECK(table_as_read(frame + "1\nProperties=pos:R:3\n1 2 3\n") ==
          "file:6: some frames give their time and some do not");
    CHECK(table_as_read("1\nProperties=pos:R:3:many:R:1e15\n") ==
          "file:2: there are more columns than the limit of 1000");
    CHECK(table_as_read("ITEM: TIMESTEP\n0\nITEM: NUMBER OF ENTRIES\n1\n") ==
          "file:3: a dump of atoms has no ITEM: \"NUMBER OF ENTRIES\"");
}

}  // namespace carom
