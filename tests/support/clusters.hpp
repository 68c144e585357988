#pragma once

#include <vector>

#include "carom/impact/cluster.hpp"

namespace carom {

/// Spheres of radius 1/2 at these places, with a contact wherever two touch.
inline Cluster touching_spheres(const std::vector<Vec3>& places, Material material = {}) {
    Cluster cluster;
    for (std::uint32_t b = 0; b < places.size(); ++b) {
        cluster.bodies.push_back({.inverse_mass = 1, .inverse_inertia = diagonal(10)});
        for (std::uint32_t a = 0; a < b; ++a) {
            if (length(places[b] - places[a]) > 1.001) continue;
            const Vec3 normal = unit(places[b] - places[a]);
            cluster.contacts.push_back({a, b, normal, normal / 2, -normal / 2, material, 0.25});
        }
    }
    return cluster;
}

inline double energy_of_spheres(const Cluster& cluster) {
    double energy = 0;
    for (const ImpactBody& body : cluster.bodies) {
        energy += length_squared(body.velocity) / body.inverse_mass / 2 +
                  length_squared(body.spin) / body.inverse_inertia.z.z / 2;
    }
    return energy;
}

}  // namespace carom
