#pragma once

#include <string>
#include <vector>

namespace carom {

/// Keeps the first warning of each kind, and adds to it how many there were. Warnings are of one
/// kind if they differ only in their numbers and in what they quote.
void merge_like_warnings(std::vector<std::string>& warnings);

}  // namespace carom
