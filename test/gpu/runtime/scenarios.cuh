// The two experiments that every read-modify-write goes through.
#pragma once

#include "device.cuh"
#include "history.cuh"
#include "reference.cuh"
#include "requests.cuh"

#include <random>

class scenarios : public report {
public:
  /// An optional argument is the number of calls that contend. A second one,
  /// "racecheck", leaves out what that tool cannot judge.
  // NOLINTNEXTLINE(bugprone-random-generator-seed): runs must be repeatable.
  scenarios(int argc, char **argv)
      : calls(argc > 1 ? std::stoul(argv[1]) : 1U << 15),
        for_racecheck(argc > 2 && std::string(argv[2]) == "racecheck") {}

  /// How many calls fit side by side between two guards.
  unsigned calls_in_a_run = 2;
  /// Whether no cell may start as a NaN.
  bool cells_hold_numbers = false;

  void run(const subject &what, operation op, bool fetch) {
    for (const space where : {space::global, space::shared}) {
      // racecheck watches only shared memory.
      if (for_racecheck && where == space::global)
        continue;
      edges(what, {op, fetch, where});
      contention(what, {op, fetch, where}, /*mix_orders=*/false);
      contention(what, {op, fetch, where}, /*mix_orders=*/true);
    }
    if (compiled_for(what.kernel) >= 90)
      contention(what, {op, fetch, space::cluster}, /*mix_orders=*/false);
  }

private:
  static std::string describe(const subject &what, const job &work) {
    const char *spaces[] = {" global", " shared", " cluster"};
    return what.name + (work.fetch ? " fetch " : " store ") + name_of(work.op) +
           spaces[static_cast<int>(work.where)];
  }

  static uint64_t after(const subject &what, const job &work, uint64_t cell,
                        const request &call) {
    const bool flush = what.type.bytes == 4 && work.where == space::global;
    return what.type.canonical(
        reference(what.type, work.op, cell, call.value, call.expected, flush));
  }

  /// Each pair of edge values, in a cell of its own.
  void edges(const subject &what, const job &work) {
    std::vector<uint64_t> cells;
    std::vector<request> requests;
    for (const uint64_t cell : what.type.edge_values())
      for (const uint64_t value : what.type.edge_values()) {
        if (cells_hold_numbers && std::isnan(what.type.decode(cell)))
          continue;
        requests.push_back({value, cells.size() % 2 ? cell : value,
                            static_cast<unsigned>(cells.size()),
                            cuda::memory_order_relaxed,
                            cuda::thread_scope_device});
        cells.push_back(cell);
      }
    requests.resize(requests.size() / what.lanes * what.lanes);
    if (requests.empty())
      return;
    const std::vector<unsigned> guards = {static_cast<unsigned>(cells.size())};
    cells.push_back(guard_bits & what.type.mask());

    // Min and max take another path when they are ordered.
    for (const auto order :
         {cuda::memory_order_relaxed, cuda::memory_order_release}) {
      for (request &call : requests) {
        call.order = order;
        call.run_length = guards[0];
      }
      const outcome got = execute(what, work, cells, requests, guards);
      for (const request &call : requests) {
        const uint64_t cell = cells[call.cell];
        const bool holds = what.type.canonical(got.cells[call.cell]) ==
                               after(what, work, cell, call) &&
                           (!work.fetch || got.results[call.cell] == cell);
        expect(holds, "edge",
               holds ? ""
                     : describe(what, work) + " cell " + std::to_string(cell) +
                           " value " + std::to_string(call.value) + " gave " +
                           std::to_string(got.cells[call.cell]));
      }
    }
  }

  /// Without results to go by, the end must not depend on the calls' order.
  /// `sum` is what the cell's calls have added so far.
  uint64_t pick_value(const format &type, const job &work, unsigned &sum) {
    const uint64_t any =
        type.category == kind::boolean ? random() % 2 : random() & type.mask();
    switch (work.op) {
    case operation::add:
    case operation::sub:
      if (!type.is_floating())
        return any;
      if (work.fetch)
        return type.encode((static_cast<int>(random() % 2001) - 1000) / 64.0);
      // Whole numbers stay exact while their magnitudes fit the fraction.
      if (sum + 1 >= 2 * type.smallest_normal())
        return 0;
      ++sum;
      return type.encode(random() % 4 ? 1 : -1);
    case operation::inc:
    case operation::dec:
      return type.category == kind::boolean ? 1 : 100;
    case operation::compare:
      return type.encode(random() % 3);
    default:
      return any;
    }
  }

  request pick_request(const format &type, const job &work, bool mix_orders,
                       unsigned cell, unsigned &sum) {
    request call = {pick_value(type, work, sum), type.encode(random() % 3),
                    cell, cuda::memory_order_relaxed,
                    cuda::thread_scope_device};
    if (mix_orders) {
      call.order = static_cast<cuda::memory_order>(random() % 6);
      // System, device and, where all threads are in one block, block.
      call.scope = static_cast<cuda::thread_scope>(
          random() % (work.where == space::shared ? 3 : 2));
    }
    return call;
  }

  /// Thousands of calls on a few cells. The runs of cells start at every
  /// alignment that the subject allows, with guards between them.
  void contention(const subject &what, const job &work, bool mix_orders) {
    // In machine code an atomic store to shared memory is an ordinary one.
    if (for_racecheck && work.op == operation::exchange && !work.fetch)
      return;
    const format &type = what.type;
    const unsigned run_length = calls_in_a_run * what.lanes;
    const unsigned stride = run_length + what.alignment;
    constexpr unsigned runs = 8;
    std::vector<uint64_t> cells(runs * stride, guard_bits & type.mask());
    std::vector<unsigned> guards;
    for (unsigned cell = 0; cell < cells.size(); ++cell) {
      if (cell % stride < run_length)
        cells[cell] = work.op == operation::bit_and && !type.is_floating()
                          ? type.encode(INFINITY)
                          : 0;
      else
        guards.push_back(cell);
    }

    std::vector<request> requests;
    std::vector<unsigned> sums(cells.size());
    const unsigned count =
        calls / (work.where == space::global && !mix_orders ? 1 : 8);
    for (unsigned i = 0; i < count / what.lanes; ++i) {
      const unsigned start = random() % runs * stride;
      const unsigned first =
          start + random() % (run_length / what.lanes) * what.lanes;
      for (unsigned cell = first; cell < first + what.lanes; ++cell) {
        requests.push_back(
            pick_request(type, work, mix_orders, cell, sums[cell]));
        requests.back().run_start = start;
        requests.back().run_length = run_length;
      }
    }

    const outcome got = execute(what, work, cells, requests, guards);
    const std::string name = describe(what, work);
    bool intact = got.disturbances == 0;
    for (const unsigned guard : guards)
      intact &= got.cells[guard] == cells[guard];
    expect(intact, "neighbour", name);
    if (work.fetch)
      expect(is_history(what, work, cells, requests, got), "history", name);
    else
      expect(is_result(what, work, cells, requests, got), "result", name);
  }

  static bool is_history(const subject &what, const job &work,
                         const std::vector<uint64_t> &cells,
                         const std::vector<request> &requests,
                         const outcome &got) {
    std::vector<history> histories(cells.size());
    for (size_t i = 0; i < requests.size(); ++i)
      histories[requests[i].cell].add_step(
          what.type.canonical(got.results[i]),
          after(what, work, got.results[i], requests[i]));
    for (size_t cell = 0; cell < cells.size(); ++cell)
      if (!histories[cell].leads(what.type.canonical(cells[cell]),
                                 what.type.canonical(got.cells[cell])))
        return false;
    return true;
  }

  static bool is_result(const subject &what, const job &work,
                        std::vector<uint64_t> cells,
                        const std::vector<request> &requests,
                        const outcome &got) {
    // Of several plain stores, any may be the last.
    std::vector<bool> stored(cells.size());
    for (const request &call : requests) {
      cells[call.cell] = after(what, work, cells[call.cell], call);
      if (work.op == operation::exchange && got.cells[call.cell] == call.value)
        stored[call.cell] = true;
    }
    for (size_t cell = 0; cell < cells.size(); ++cell)
      if (!stored[cell] && what.type.canonical(got.cells[cell]) !=
                               what.type.canonical(cells[cell]))
        return false;
    return true;
  }

  unsigned calls;
  bool for_racecheck;
  std::mt19937_64 random;
};
