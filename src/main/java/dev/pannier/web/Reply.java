package dev.pannier.web;

import java.util.Map;

/** An answer to a request. */
record Reply(int status, String type, String body, Map<String, String> headers) {
  static Reply text(int status, String text) {
    return new Reply(status, "text/plain", text + "\n", Map.of());
  }

  Reply with(String header, String value) {
    return new Reply(status, type, body, Map.of(header, value));
  }
}
