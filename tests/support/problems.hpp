#pragma once

#include <string>

#include "carom/model/problem.hpp"

namespace carom {

/// The message of the InputError that `read` throws, or "accepted".
template <class Read>
std::string refusal_of(Read read) {
    try {
        read();
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

}  // namespace carom
