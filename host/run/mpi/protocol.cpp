#include "host/run/mpi/protocol.hpp"

#include <fmt/format.h>

#include "host/search/bytes.hpp"

namespace queens {
namespace {

enum ErrorKind { no_error, failure, bad_input, mismatch, device_mismatch, stopped };

void write_error(ByteWriter& out, const std::exception_ptr& error) {
  const auto write = [&](ErrorKind kind, std::string_view message, std::string_view sources = "") {
    out.number(kind);
    out.text(message);
    out.text(sources);
  };
  if (!error) return write(no_error, "");
  try {
    std::rethrow_exception(error);
  } catch (const DeviceMismatch& thrown) {
    write(device_mismatch, thrown.what(), thrown.sources);
  } catch (const Mismatch& thrown) {
    write(mismatch, thrown.what());
  } catch (const InputError& thrown) {
    write(bad_input, thrown.what());
  } catch (const Stopped& thrown) {
    write(stopped, thrown.what());
  } catch (const std::exception& thrown) {
    write(failure, thrown.what());
  }
}

std::exception_ptr read_error(ByteReader& in, const std::string& prefix) {
  const std::uint64_t kind = in.number();
  const std::string message = prefix + in.text();
  const std::string sources = in.text();
  if (kind == no_error) return nullptr;
  if (kind == device_mismatch) return std::make_exception_ptr(DeviceMismatch(message, sources));
  if (kind == mismatch) return std::make_exception_ptr(Mismatch(message));
  if (kind == bad_input) return std::make_exception_ptr(InputError(message));
  if (kind == stopped) return std::make_exception_ptr(Stopped(message));
  return std::make_exception_ptr(std::runtime_error(message));
}

void write_part(ByteWriter& out, Part part) {
  out.number(part.unit);
  out.number(part.index);
}

Part read_part(ByteReader& in) { return {in.number(), static_cast<std::uint32_t>(in.number())}; }

void write_spans(ByteWriter& out, const Spans& spans) {
  out.number(spans.size());
  for (const Span& span : spans) {
    write_part(out, span.begin);
    write_part(out, span.end);
  }
}

Spans read_spans(ByteReader& in) {
  Spans spans(in.number());
  for (Span& span : spans) span = {read_part(in), read_part(in)};
  return spans;
}

}  // namespace

std::string encode(const Report& report) {
  std::string bytes;
  ByteWriter out(bytes);
  out.number(report.search);
  out.number(report.batches.size());
  for (const auto& [source, deliveries] : report.batches) {
    out.text(source);
    out.number(deliveries.size());
    for (const auto& [part, tally] : deliveries) {
      write_part(out, part);
      out.tally(tally);
    }
  }
  out.number(report.notes.size());
  for (const std::string& note : report.notes) out.text(note);
  out.real(report.wanted.value_or(-1));
  write_spans(out, report.returned);
  out.number(report.on_gpu);
  out.number(report.last);
  write_error(out, report.error);
  out.number(report.devices.size());
  for (const auto& [device, use] : report.devices) {
    out.text(device);
    out.text(use.model);
    out.number(use.spot_checks);
  }
  return bytes;
}

Report decode_report(const std::string& bytes, int from) {
  ByteReader in(bytes);
  Report report{in.number()};
  report.batches.resize(in.number());
  for (auto& [source, deliveries] : report.batches) {
    source = in.text();
    deliveries.resize(in.number());
    for (Delivery& delivery : deliveries) delivery = {read_part(in), in.tally()};
  }
  report.notes.resize(in.number());
  for (std::string& note : report.notes) note = in.text();
  if (const double wanted = in.real(); wanted >= 0) report.wanted = wanted;
  report.returned = read_spans(in);
  report.on_gpu = in.number() != 0;
  report.last = in.number() != 0;
  report.error = read_error(in, fmt::format("rank {}: ", from));
  for (auto left = in.number(); left > 0; --left) {
    DeviceUse& use = report.devices[in.text()];
    use = {in.text(), in.number()};
  }
  return report;
}

std::string encode(const Reply& reply) {
  std::string bytes;
  ByteWriter out(bytes);
  out.number(static_cast<int>(reply.order));
  write_spans(out, reply.work);
  out.signed_number(reply.bound);
  out.real(reply.cost_left);
  out.tally(reply.outcome.tally);
  out.number(reply.outcome.complete);
  out.text(reply.outcome.report.backend);
  out.real(reply.outcome.report.seconds);
  out.real(reply.outcome.report.resumed_seconds);
  out.number(reply.outcome.given_up);
  write_error(out, reply.error);
  out.text(reply.choice);
  return bytes;
}

Reply decode_reply(const std::string& bytes) {
  ByteReader in(bytes);
  return {static_cast<Reply::Order>(in.number()),
          read_spans(in),
          in.signed_number(),
          in.real(),
          {in.tally(), in.number() != 0, {in.text(), in.real(), in.real()}, in.number() != 0},
          read_error(in, ""),
          in.text()};
}

}  // namespace queens
