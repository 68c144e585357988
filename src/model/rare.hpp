#pragma once

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace carom {

/// Like std::optional, but it takes the room of one pointer when empty. It is for the keys that
/// most of a million bodies leave out.
template <class Value>
class Rare {
    template <class From>
    static constexpr bool converts =
        std::conjunction_v<std::negation<std::is_same<std::decay_t<From>, Rare>>,
                           std::negation<std::is_same<std::decay_t<From>, Value>>,
                           std::is_convertible<From, Value>>;

public:
    using value_type = Value;

    Rare() = default;
    Rare(std::nullopt_t /*absent*/) {}
    Rare(Value value) : value_(std::make_unique<Value>(std::move(value))) {}

    template <class From, std::enable_if_t<converts<From>, bool> = true>
    Rare(From&& from) : value_(std::make_unique<Value>(std::forward<From>(from))) {}

    Rare(const Rare& other) : value_(other ? std::make_unique<Value>(*other) : nullptr) {}
    Rare(Rare&&) noexcept = default;
    Rare& operator=(Rare&&) noexcept = default;
    ~Rare() = default;

    Rare& operator=(const Rare& other) {
        if (this != &other) *this = Rare(other);
        return *this;
    }

    [[nodiscard]] bool has_value() const { return value_ != nullptr; }
    explicit operator bool() const { return has_value(); }

    const Value& operator*() const { return *value_; }
    Value& operator*() { return *value_; }
    const Value* operator->() const { return value_.get(); }
    Value* operator->() { return value_.get(); }

    [[nodiscard]] Value value_or(Value fallback) const { return value_ ? *value_ : fallback; }

    Value& emplace() { return *(value_ = std::make_unique<Value>()); }
    void reset() { value_.reset(); }

private:
    std::unique_ptr<Value> value_;
};

}  // namespace carom
