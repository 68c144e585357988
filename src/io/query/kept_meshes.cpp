#include "carom/io/query/kept_meshes.hpp"

#include <chrono>

namespace carom {
namespace {

constexpr std::size_t most_kept_meshes = 4;

/// A file that is younger may be written again and keep its time: FAT counts in these steps.
constexpr std::chrono::seconds coarsest_file_time{2};

}  // namespace

std::vector<shapes::Mesh> KeptMeshes::unchanged() {
    asked_ = Time::clock::now();
    std::erase_if(kept_,
                  [](const auto& kept) { return stamp_of(kept.first.file()) != kept.second; });
    std::vector<shapes::Mesh> meshes;
    meshes.reserve(kept_.size());
    for (const auto& [mesh, stamp] : kept_) meshes.push_back(mesh);
    return meshes;
}

void KeptMeshes::keep(const std::vector<shapes::Mesh>& meshes) {
    for (std::size_t index = kept_.size(); index < meshes.size(); ++index) {
        const std::optional<Stamp> stamp = stamp_of(meshes[index].file());
        if (!stamp || stamp->first + coarsest_file_time > asked_) continue;
        if (kept_.size() == most_kept_meshes) kept_.erase(kept_.begin());
        kept_.emplace_back(meshes[index], *stamp);
    }
}

std::optional<KeptMeshes::Stamp> KeptMeshes::stamp_of(const std::string& file) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error) return std::nullopt;
    const Time written = std::filesystem::last_write_time(file, error);
    if (error) return std::nullopt;
    return Stamp{written, size};
}

}  // namespace carom
