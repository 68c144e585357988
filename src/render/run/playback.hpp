#pragma once

#include "carom/render/run/recorder.hpp"
#include "carom/render/run/saved_run.hpp"

namespace carom::render {

/// A saved run and its recorder, played from one time of its rows to the next.
class Playback {
public:
    Playback(SavedRun& run, Recorder& recorder) : run_(run), recorder_(recorder) {}

    /// The first rows are played whatever their time, so that there is a frame.
    [[nodiscard]] bool has_more(double until) const {
        return !has_started_ || (run_.next_time() <= until && run_.next_time() < infinity);
    }
    [[nodiscard]] double next_time() const { return has_started_ ? run_.next_time() : run_.time(); }

    void step() {
        has_started_ ? run_.step(recorder_) : run_.start(recorder_);
        has_started_ = true;
    }

    [[nodiscard]] Recording finish() {
        recorder_.on_end({}, run_);
        Recording recording = recorder_.take();
        recording.has_every_turn = false;  // its tables need not list them
        return recording;
    }

private:
    SavedRun& run_;
    Recorder& recorder_;
    bool has_started_ = false;
};

}  // namespace carom::render
