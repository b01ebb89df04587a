//===- Wire.h - Records as bytes --------------------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_SUPPORT_WIRE_H
#define TL_ATOMIC_TOOL_SUPPORT_WIRE_H

// JSON and YAML take only UTF-8, and paths and source text are any bytes. A
// record lists its members once: `template <class F> void fields(F &Visit)`.

#include "support/Basics.h"
#include <cstring>
#include <type_traits>

namespace tl_atomic::command {

class WireWriter {
public:
  template <class... Ts> void operator()(Ts &...Values) { (put(Values), ...); }
  std::string take() { return std::move(Bytes); }

private:
  template <class T> void put(T &Value) {
    if constexpr (std::is_trivially_copyable_v<T>)
      Bytes.append(reinterpret_cast<const char *>(&Value), sizeof Value);
    else
      Value.fields(*this);
  }
  void put(std::string &Text) {
    size_t Size = Text.size();
    put(Size);
    Bytes += Text;
  }
  template <class T> void put(std::vector<T> &Values) {
    size_t Size = Values.size();
    put(Size);
    for (T &Value : Values)
      put(Value);
  }

  std::string Bytes;
};

class WireReader {
public:
  explicit WireReader(StringRef Bytes) : Rest(Bytes) {}
  template <class... Ts> void operator()(Ts &...Values) { (get(Values), ...); }
  bool isComplete() const { return !Truncated && Rest.empty(); }

private:
  StringRef take(size_t Size) {
    Truncated |= Size > Rest.size();
    const StringRef Taken = Rest.take_front(Size);
    Rest = Rest.substr(Size);
    return Taken;
  }
  template <class T> void get(T &Value) {
    if constexpr (std::is_trivially_copyable_v<T>)
      llvm::copy(take(sizeof Value), reinterpret_cast<char *>(&Value));
    else
      Value.fields(*this);
  }
  void get(std::string &Text) {
    size_t Size = 0;
    get(Size);
    Text = take(Size);
  }
  template <class T> void get(std::vector<T> &Values) {
    size_t Size = 0;
    for (get(Size); Size > 0 && !Truncated; --Size)
      get(Values.emplace_back());
  }

  StringRef Rest;
  bool Truncated = false;
};

template <class T> std::string encode(T Record) {
  WireWriter Writer;
  Writer(Record);
  return Writer.take();
}

template <class T> std::optional<T> decode(StringRef Bytes) {
  T Record;
  WireReader Reader(Bytes);
  Reader(Record);
  return Reader.isComplete() ? std::optional(std::move(Record)) : std::nullopt;
}

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_SUPPORT_WIRE_H
