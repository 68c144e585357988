#include "carom/engine/step/direct/block_cholesky.hpp"

#include "engine/step/scenes.hpp"

namespace carom::testing {

TEST_CASE("a chain fills nothing in, and a clique is refused past the limit") {
    std::vector<step::Elimination::Link> links;
    for (std::uint32_t node = 1; node < 100; ++node)
        links.emplace_back(node * 37 % 100, (node - 1) * 37 % 100);
    step::Elimination order;
    REQUIRE(order.plan(100, links, infinity));
    CHECK(order.block_count() == 199);

    links.clear();
    for (std::uint32_t a = 0; a < 4; ++a) {
        for (std::uint32_t b = 0; b < a; ++b) links.emplace_back(a, b);
    }
    CHECK(order.plan(4, links, 20));  // 10 + 6 + 3 + 1
    CHECK_FALSE(order.plan(4, links, 19));
}

TEST_CASE("the factors of a random sparse matrix undo a product with it") {
    constexpr int width = 3;
    constexpr std::uint32_t nodes = 30;
    Random random(GENERATE(range(0, 5)));
    std::vector<step::Elimination::Link> links;
    for (std::uint32_t link = 0; link < 2 * nodes; ++link) {
        const std::uint32_t a = link % nodes;
        links.emplace_back(
            a, (a + 1 + static_cast<std::uint32_t>(random.uniform() * (nodes - 1))) % nodes);
    }
    step::Elimination order;
    REQUIRE(order.plan(nodes, links, infinity));

    // The identity plus j j^T for a random row j of each link, and that times `solution`.
    std::vector<Vec3> solution(nodes);
    for (Vec3& part : solution) part = random.in_ball(3);
    std::vector<Vec3> product = solution;
    std::vector<double> blocks(order.block_count() * width * width);
    const auto add = [&](std::uint32_t row, std::uint32_t column, const Mat3& part) {
        double* block = &blocks[order.block_at(row, column) * width * width];
        for (int k = 0; k < width * width; ++k)
            block[k] += std::array{part.x, part.y, part.z}[k / width][k % width];
    };
    for (std::uint32_t turn = 0; turn < nodes; ++turn) add(turn, turn, identity);
    for (const auto& [first, second] : links) {
        const std::uint32_t a = std::max(order.turn_of(first), order.turn_of(second));
        const std::uint32_t b = std::min(order.turn_of(first), order.turn_of(second));
        const Vec3 on_a = 10 * random.in_ball(3);
        const Vec3 on_b = 10 * random.in_ball(3);
        add(a, a, outer(on_a, on_a));
        add(b, b, outer(on_b, on_b));
        add(a, b, outer(on_a, on_b));
        const double speed = dot(on_a, solution[a]) + dot(on_b, solution[b]);
        product[a] += speed * on_a;
        product[b] += speed * on_b;
    }
    std::vector<double> values;
    for (const Vec3 part : product) values.insert(values.end(), {part.x, part.y, part.z});
    step::factorize<width>(order, blocks);
    step::substitute<width>(order, blocks, values);
    for (std::uint32_t turn = 0; turn < nodes; ++turn)
        REQUIRE(is_near({values[3 * turn], values[3 * turn + 1], values[3 * turn + 2]},
                        solution[turn], 1e-11));
}

}  // namespace carom::testing
