#include "carom/render/formats/shared_library.hpp"

#include <dlfcn.h>

#include "carom/model/problem.hpp"

namespace carom::render {
namespace {

[[noreturn]] void refuse_library(const LibraryName& name, const std::string& cause) {
    throw InputError(Problem{"", std::string(name.purpose) + " need " + name.name + ", " + cause +
                                     ". SVG and HTML work without it"});
}

}  // namespace

SharedLibrary::SharedLibrary(const LibraryName& name)
    : name_(name), handle_(dlopen(name.file, RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) refuse();
}

void* SharedLibrary::function(const char* symbol) const {
    void* address = dlsym(handle_, symbol);
    if (address == nullptr) refuse();
    return address;
}

void SharedLibrary::refuse() const {
    const char* cause = dlerror();
    refuse_library(name_, std::string("which cannot be loaded (") + (cause ? cause : name_.file) +
                              "); install it (on Debian: " + name_.package + ")");
}

void refuse_unbuilt(const LibraryName& name) {
    refuse_library(name, std::string("and this carom was built without it; install its headers (on "
                                     "Debian: ") +
                             name.headers + ") and build again");
}

}  // namespace carom::render
