#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/analysis/comparison.hpp"
#include "carom/io/text/text_source.hpp"

namespace carom {

/// Frames are the rows of a trajectory or of totals.
enum class RowKind : std::uint8_t { frames, collisions };

/// One side of a diff: a table, or a baseline, which holds rows of both kinds.
class DiffInput {
public:
    explicit DiffInput(std::string name) : name_(std::move(name)) {}
    DiffInput(const DiffInput&) = delete;
    DiffInput& operator=(const DiffInput&) = delete;
    virtual ~DiffInput() = default;

    [[nodiscard]] const std::string& name() const { return name_; }

    /// Absent if it cannot hold such rows. An empty JSON list has no columns, and suits any.
    [[nodiscard]] virtual std::optional<std::vector<std::string>> columns(RowKind kind) const = 0;

    /// Whether its times come from numbers of frames or steps.
    [[nodiscard]] virtual bool counts_frames() const { return false; }

    /// Sends the rows of a kind to `comparison`. `naming` are the columns of their ids.
    virtual void connect(RowKind kind, const std::vector<std::string>& naming,
                         Comparison& comparison) = 0;

    /// Once it is connected: the time of the next row, which is infinite after the last.
    [[nodiscard]] virtual double time() const = 0;
    virtual void send(Side side) = 0;

private:
    std::string name_;
};

/// Goes by the content. The numbers of frames or steps are multiplied by `frame_interval`. Every
/// fault, now or later, throws InputError. A `name` replaces the file's own in the findings.
[[nodiscard]] std::unique_ptr<DiffInput> diff_input(std::unique_ptr<TextSource> text,
                                                    double frame_interval = 1,
                                                    std::string name = {});

}  // namespace carom
