// Times yes/no, distance and depth queries, beside libccd and Bullet where they are installed.

#include "convex/contest.hpp"

#ifdef CAROM_WITH_BULLET
#include "convex/bullet.hpp"
#endif
#ifdef CAROM_WITH_LIBCCD
#include "convex/libccd.hpp"
#endif

int main() {
    std::vector<carom::benchmark::Contender> peers;
#ifdef CAROM_WITH_BULLET
    carom::benchmark::bullet::enter(peers);
#endif
#ifdef CAROM_WITH_LIBCCD
    carom::benchmark::libccd::enter(peers);
#endif
    carom::benchmark::run_contests(peers);
}
