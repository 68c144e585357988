// Any bytes must read as a table or be refused with an InputError.
#include <cstdint>
#include <cstdlib>

#include "carom/io/table/table_reader.hpp"
#include "carom/model/problem.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        carom::TableReader table("fuzzed", std::string(data, data + size));
        for (std::size_t rows = 0; table.next(); ++rows) {
            if (rows > size) std::abort();  // a row takes at least a byte
            for (std::size_t column = 0; column < table.columns().size(); ++column) {
                if (table.as_number(column) && table.text(column).empty()) std::abort();
            }
        }
    } catch (const carom::InputError& error) {
        if (error.problems().empty()) std::abort();
    }
    return 0;
}
