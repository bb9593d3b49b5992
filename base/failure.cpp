#include "base/failure.hpp"

#include <new>
#include <system_error>

namespace spillway {
namespace {

template <class Kind>
bool is_a(const std::exception& error) {
  return dynamic_cast<const Kind*>(&error) != nullptr;
}

// A container throws length_error for a size that no memory could hold.
bool is_out_of_memory(const std::exception& error) {
  return is_a<std::bad_alloc>(error) || is_a<std::length_error>(error);
}

}  // namespace

Cause cause_of(const std::exception& error) noexcept {
  if (const auto* ours = dynamic_cast<const Error*>(&error)) return ours->failure().cause;
  return is_out_of_memory(error) || is_a<std::system_error>(error) ? Cause::kBadInput
                                                                   : Cause::kInternal;
}

Failure failure_from(const std::exception& error) {
  if (const auto* ours = dynamic_cast<const Error*>(&error)) return ours->failure();
  if (is_out_of_memory(error))
    return {Cause::kBadInput, "The host ran out of memory. Use fewer particles."};
  if (cause_of(error) == Cause::kBadInput) return {Cause::kBadInput, error.what()};
  return {Cause::kInternal,
          fmt::format("Internal error: {}. This is a mistake in Spillway. Please report it, with "
                      "the command that led to it.",
                      error.what())};
}

}  // namespace spillway
