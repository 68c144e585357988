#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "carom/engine/step/world/body.hpp"

namespace carom::step {

/// Something that the paths run into within a step.
struct Event {
    /// At one instant they come in this order.
    enum class Type : std::uint8_t {
        heap_rows,     ///< an island's next rows of the log are due
        touch,         ///< a pair's time of impact
        shell,         ///< a body may leave its shell
        drop,          ///< a body of a heap has entered a pocket, and its interval is over
        interval_end,  ///< an island's forces run out
        stop,          ///< drag has slowed a body to the scene's `rest_speed`
    };

    double time = 0;
    Type type = Type::touch;
    BodyIndex a = 0;
    BodyIndex b = 0;
    std::uint32_t index = 0;  ///< of the pair or the island
    std::uint32_t stamp = 0;  ///< void if that of the pair, island or body has changed
    Vec3 vector;              ///< a touch's normal; a drop's shift to the pocket's image

    /// Later first, for a heap. Ties go by the bodies, whose order no far-off group can change.
    friend bool operator<(const Event& x, const Event& y) {
        return std::tie(x.time, x.type, x.a, x.b, x.index, x.stamp) >
               std::tie(y.time, y.type, y.a, y.b, y.index, y.stamp);
    }
};

class EventQueue {
public:
    void clear() {
        events_.clear();
        kept_ = 0;
    }
    [[nodiscard]] bool is_empty() const { return events_.empty(); }
    [[nodiscard]] const Event& next() const { return events_.front(); }

    void push(const Event& event) {
        events_.push_back(event);
        std::push_heap(events_.begin(), events_.end());
    }

    Event pop() {
        std::pop_heap(events_.begin(), events_.end());
        const Event event = events_.back();
        events_.pop_back();
        return event;
    }

    /// Drops the void events, if the queue has doubled since the last time. Else a step with
    /// millions of impacts would keep every prediction that they overtook.
    template <class IsVoid>
    void weed(const IsVoid& is_void) {
        constexpr std::size_t few = 1024;
        if (events_.size() < 2 * kept_ + few) return;
        std::erase_if(events_, is_void);
        std::make_heap(events_.begin(), events_.end());
        kept_ = events_.size();
    }

private:
    std::size_t kept_ = 0;
    std::vector<Event> events_;
};

}  // namespace carom::step
