#pragma once

#include <string>

namespace carom::render {

/// A library that is loaded when it is first needed. cairo brings some twenty others with it, and
/// linking them would cost every run of carom more than a small simulation does.
struct LibraryName {
    const char* purpose;  ///< "PNG and GIF pictures"
    const char* name;     ///< "cairo"
    const char* file;     ///< with the version of the interface that its header describes
    const char* package;  ///< Debian's, to run
    const char* headers;  ///< Debian's, to build
};

/// Stays loaded until the program ends.
class SharedLibrary {
public:
    /// Throws InputError, which says what to install, if the library cannot be loaded.
    explicit SharedLibrary(const LibraryName& name);

    /// A function of the library or of one that it depends on. Throws InputError if there is none.
    [[nodiscard]] void* function(const char* symbol) const;

private:
    [[noreturn]] void refuse() const;

    LibraryName name_;
    void* handle_;
};

/// Throws the InputError that says that carom was built without the library's headers.
[[noreturn]] void refuse_unbuilt(const LibraryName& name);

}  // namespace carom::render

/// Declares a member that stands for a C function of the member `library`, with its name and type.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CAROM_LOADED(name) \
    decltype(&::name) name = reinterpret_cast<decltype(&::name)>(library.function(#name))
// NOLINTEND(bugprone-macro-parentheses)
