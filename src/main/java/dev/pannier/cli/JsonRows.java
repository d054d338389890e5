package dev.pannier.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.pannier.io.Json;
import java.io.PrintWriter;
import org.apache.commons.io.function.Uncheck;

/** Prints a JSON array of any length, an object a line. */
final class JsonRows {
  private static final ObjectWriter WRITER =
      Json.MAPPER.writer().with(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN);

  private final PrintWriter out;
  private boolean started;

  JsonRows(PrintWriter out) {
    this.out = out;
  }

  void add(JsonNode row) {
    out.print((started ? ",\n " : "[") + Uncheck.apply(WRITER::writeValueAsString, row));
    started = true;
  }

  void end() {
    out.println(started ? "]" : "[]");
  }
}
