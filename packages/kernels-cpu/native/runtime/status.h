#pragma once

#include <stdexcept>
#include <string>

namespace tensorloom {

// The only way a kernel fails. It reaches JavaScript as an error with the same status code.
class Status : public std::runtime_error {
 public:
  Status(const char* code, const std::string& reason) : std::runtime_error(reason), code_(code) {}

  const char* code() const { return code_; }

 private:
  const char* code_;
};

inline Status InvalidArgument(const std::string& reason) { return {"InvalidArgument", reason}; }
inline Status ResourceExhausted(const std::string& reason) { return {"ResourceExhausted", reason}; }
inline Status Unimplemented(const std::string& reason) { return {"Unimplemented", reason}; }
inline Status Internal(const std::string& reason) { return {"Internal", reason}; }

}  // namespace tensorloom
