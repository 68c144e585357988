#pragma once

/// The public interface of the library. docs/library.md describes it.

#include "carom/engine/feeder.hpp"
#include "carom/engine/simulation.hpp"
#include "carom/engine/totals.hpp"
#include "carom/geometry/composite_query.hpp"
#include "carom/geometry/query.hpp"
#include "carom/geometry/time_of_impact.hpp"
#include "carom/io/load_scene.hpp"
#include "carom/model/build.hpp"
