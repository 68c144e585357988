#include "carom/engine/observer.hpp"

#include <utility>

namespace carom {

BodyList Snapshot::present() const {
    if (scene().sources.empty() && !scene().has_sinks()) return BodyList(scene().body_count());
    std::vector<BodyIndex> bodies;
    for (BodyIndex index = 0; index < scene().body_count(); ++index) {
        if (is_present(scene(), body(index))) bodies.push_back(index);
    }
    return BodyList(std::move(bodies));
}

}  // namespace carom
