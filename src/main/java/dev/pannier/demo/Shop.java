package dev.pannier.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pannier.io.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An invented bicycle wholesaler's API, on loopback, with the awkward habits of real ones. */
final class Shop implements AutoCloseable {
  private static final int PAGE_SIZE = 2;

  record Line(String product, int quantity) {}

  private final HttpServer server;
  private final Map<String, ObjectNode> products = new TreeMap<>();
  private final Map<String, ObjectNode> invoices = new TreeMap<>();
  private final Map<String, ArrayNode> lines = new HashMap<>();

  Shop() throws IOException {
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  synchronized void product(String id, String name, String price) {
    int revision = products.getOrDefault(id, Json.object()).path("revision").asInt() + 1;
    ObjectNode product = Json.object().put("id", id).put("name", name);
    products.put(id, product.put("listPrice", new BigDecimal(price)).put("revision", revision));
  }

  /** Issues an invoice, or changes one that was issued before. */
  synchronized void invoice(LocalDate day, int id, String customer, Line... items) {
    String key = String.valueOf(id);
    ObjectNode issued =
        Json.object().put("id", id).put("customerNo", customer).put("issued", day.toString());
    Instant updated = day.atTime(9, 0).plusMinutes(10L * (id % 50)).toInstant(ZoneOffset.UTC);
    invoices.computeIfAbsent(key, any -> issued).put("updatedAt", updated.toString());
    ArrayNode written = Json.array();
    for (Line item : items) {
      written
          .addObject()
          .put("line", written.size())
          .put("productId", item.product)
          .put("quantity", item.quantity)
          .set("price", requireNonNull(products.get(item.product)).get("listPrice"));
    }
    lines.put(key, written);
  }

  synchronized void withdraw(int invoice) {
    invoices.remove(String.valueOf(invoice));
    lines.remove(String.valueOf(invoice));
  }

  private synchronized void answer(HttpExchange exchange) throws IOException {
    String[] path = exchange.getRequestURI().getPath().substring(1).split("/", -1);
    JsonNode reply;
    if (path[0].equals("products")) {
      reply =
          path.length > 1
              ? products.get(path[1])
              : listOf(products, product -> product.deepCopy().retain("id", "revision"));
    } else if (path.length == 1) {
      reply = changedInvoices(exchange);
    } else {
      reply = path[1].equals("ids") ? listOf(invoices, each -> each.get("id")) : lines.get(path[1]);
    }
    byte[] body = String.valueOf(reply).getBytes(UTF_8);
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    exchange.sendResponseHeaders(reply == null ? 404 : 200, body.length);
    try (exchange) {
      exchange.getResponseBody().write(body);
    }
  }

  private static JsonNode listOf(Map<String, ObjectNode> all, Function<ObjectNode, JsonNode> part) {
    return Json.array().addAll(all.values().stream().map(part).toList());
  }

  private JsonNode changedInvoices(HttpExchange exchange) {
    Map<String, String> query =
        new HashMap<>(Map.of("updatedFrom", Instant.EPOCH.toString(), "skip", "0"));
    Stream.ofNullable(exchange.getRequestURI().getQuery())
        .flatMap(Pattern.compile("&")::splitAsStream)
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> query.put(pair[0], pair[1]));
    Instant from = Instant.parse(requireNonNull(query.get("updatedFrom")));
    int skip = Integer.parseInt(requireNonNull(query.get("skip")));
    List<ObjectNode> changed =
        invoices.values().stream()
            .filter(invoice -> !Instant.parse(invoice.path("updatedAt").asText()).isBefore(from))
            .toList();
    if (skip + PAGE_SIZE < changed.size()) {
      String next = "%sinvoices?updatedFrom=%s&skip=%d".formatted(url(), from, skip + PAGE_SIZE);
      exchange.getResponseHeaders().add("Link", "<" + next + ">; rel=\"next\"");
    }
    return Json.array().addAll(changed.stream().skip(skip).limit(PAGE_SIZE).toList());
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
