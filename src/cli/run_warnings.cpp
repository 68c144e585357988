#include "carom/cli/run_warnings.hpp"

#include "carom/engine/energy_audit.hpp"
#include "carom/model/warnings.hpp"

namespace carom::cli {

std::vector<std::string> warnings_of_run(const Scene& scene, const Summary& summary) {
    std::vector<std::string> warnings = summary.warnings;
    merge_like_warnings(warnings);
    const auto warn_of = [&](std::uint64_t count, const char* one, const char* many,
                             const char* what) {
        if (count > 0) warnings.push_back(std::to_string(count) + (count == 1 ? one : many) + what);
    };
    const Tally& tally = summary.tally;
    warn_of(tally.capped_impacts, " impact", " impacts",
            " reached the iteration cap and ended without rebound. Unless the bodies are jammed, "
            "raise --max-iterations");
    warn_of(tally.unconverged_steps, " step", " steps",
            " ended before the contact solver had converged. Raise simulation.contact_iterations, "
            "or lower the timestep");
    warn_of(tally.braked_bodies, " body was", " bodies were",
            " braked so that the run could come to rest, which nothing in the scenario would have "
            "done. Give rolling_friction and spinning_friction, or a duration");
    if (!(std::abs(summary.energy_error) <= summary.energy_error_bound)) {
        warnings.push_back(
            describe_energy_error(scene, summary.energy_error, summary.energy_error_bound));
    }
    return warnings;
}

}  // namespace carom::cli
