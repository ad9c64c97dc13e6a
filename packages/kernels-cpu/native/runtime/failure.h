#pragma once

#include <new>
#include <string>

#include "runtime/status.h"

namespace tensorloom {

// An error on its way to JavaScript. `op` is empty where no op is to blame.
struct Failure {
  const char* code;
  std::string reason;
  std::string op;
};

// Describes the exception that is being handled.
inline Failure CurrentFailure(const std::string& op = "") {
  try {
    throw;
  } catch (const Failure& failure) {
    return {failure.code, failure.reason, failure.op.empty() ? op : failure.op};
  } catch (const Status& status) {
    return {status.code(), status.what(), op};
  } catch (const std::bad_alloc&) {
    return {"ResourceExhausted", "the process ran out of memory. Use smaller tensors or a smaller batch.", op};
  } catch (const std::exception& error) {
    return {"Internal", error.what(), op};
  } catch (...) {
    return {"Internal", "a kernel failed without saying why.", op};
  }
}

}  // namespace tensorloom
