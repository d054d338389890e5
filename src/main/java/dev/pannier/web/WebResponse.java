package dev.pannier.web;

import java.util.Map;

/** An answer to a request. */
record WebResponse(int status, String type, String body, Map<String, String> headers) {
  static WebResponse text(int status, String text) {
    return new WebResponse(status, "text/plain", text + "\n", Map.of());
  }

  WebResponse with(String header, String value) {
    return new WebResponse(status, type, body, Map.of(header, value));
  }
}
