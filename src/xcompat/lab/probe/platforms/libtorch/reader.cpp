// Loads TorchScript archives and runs them, with no Python in the process. It answers one request a line:
//   load PATH
//   forward TRAINING COUNT, then for each tensor: DTYPE RANK SIZE... VALUE...
// A reply starts with `@value `, followed by JSON, or with `@error `.
#include <cmath>
#include <iomanip>
#include <iostream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include <torch/script.h>

using Module = decltype(torch::jit::load(std::string()));

static at::Tensor read_tensor(std::istream& in) {
  int dtype = 0;
  size_t rank = 0;
  in >> dtype >> rank;
  std::vector<int64_t> shape(rank);
  for (auto& size : shape) in >> size;
  at::Tensor tensor = torch::empty(shape, at::kDouble);
  double* values = static_cast<double*>(tensor.data_ptr());
  for (int64_t i = 0; i < tensor.numel(); ++i) {
    std::string word;
    in >> word;
    values[i] = std::stod(word);
  }
  return tensor.to(static_cast<at::ScalarType>(dtype));
}

static void write_number(std::ostream& out, double number) {
  if (std::isnan(number)) {
    out << "NaN";
  } else if (std::isinf(number)) {
    out << (number < 0 ? "-Infinity" : "Infinity");
  } else {
    out << std::scientific << std::setprecision(17) << number;
  }
}

static void write_tensor(std::ostream& out, const at::Tensor& tensor) {
  out << "{\"dtype\":" << static_cast<int>(tensor.scalar_type()) << ",\"shape\":[";
  for (int64_t i = 0; i < tensor.dim(); ++i) out << (i ? "," : "") << tensor.size(i);
  out << "],\"requires_grad\":" << (tensor.requires_grad() ? "true" : "false") << ",\"values\":[";
  const at::Tensor flat = tensor.detach().to(at::kDouble).contiguous();
  for (int64_t i = 0; i < flat.numel(); ++i) {
    out << (i ? "," : "");
    write_number(out, static_cast<const double*>(flat.data_ptr())[i]);
  }
  out << "]}";
}

static void write_value(std::ostream& out, const c10::IValue& value) {
  if (value.isTensor()) {
    write_tensor(out, value.toTensor());
  } else if (value.isTuple()) {
    const auto tuple = value.toTuple();
    const char* separator = "";
    out << "[";
    for (const auto& item : tuple->elements()) {
      out << separator;
      write_value(out, item);
      separator = ",";
    }
    out << "]";
  } else if (value.isDouble()) {
    write_number(out, value.toDouble());
  } else if (value.isInt()) {
    out << value.toInt();
  } else if (value.isBool()) {
    out << (value.toBool() ? "true" : "false");
  } else {
    out << (value.isNone() ? "null" : "\"unsupported\"");
  }
}

static std::string answer(const std::string& line, std::unique_ptr<Module>& module) {
  if (line.compare(0, 5, "load ") == 0) {
    module.reset();
    module.reset(new Module(torch::jit::load(line.substr(5))));
    return "null";
  }
  std::istringstream in(line);
  std::string verb;
  bool training = false;
  size_t count = 0;
  in >> verb >> training >> count;
  std::vector<c10::IValue> inputs;
  while (inputs.size() < count) inputs.emplace_back(read_tensor(in));
  module->train(training);
  std::ostringstream out;
  write_value(out, module->forward(inputs));
  return out.str();
}

int main() {
  std::unique_ptr<Module> module;
  for (std::string line; std::getline(std::cin, line);) {
    std::string reply;
    try {
      reply = "@value " + answer(line, module);
    } catch (const std::exception& error) {
      reply = std::string("@error ") + error.what();
      for (char& character : reply) character = character == '\n' ? ' ' : character;
    }
    std::cout << '\n' << reply << std::endl;
  }
}
