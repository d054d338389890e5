package dev.pannier.source.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.config.HttpConfig;
import dev.pannier.error.Failure;
import dev.pannier.format.json.DataSelector;
import dev.pannier.io.Json;
import dev.pannier.record.RawRecord;
import dev.pannier.source.fanout.DetailFetcher;
import dev.pannier.source.fanout.FetchResult;
import dev.pannier.source.polled.FieldLookup;
import dev.pannier.values.Keys;
import dev.pannier.values.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The request under `each`: for one listed ID, or for a batch of them.
 *
 * @param key the route's primary key
 */
record IdRequests(
    ApiClient api,
    RequestTemplate template,
    HttpConfig.Each config,
    List<String> fields,
    List<String> key,
    Spelling spelling)
    implements DetailFetcher {

  static final String ID = "id";
  static final String IDS = "ids";

  @Override
  public String name() {
    return template.name();
  }

  @Override
  public int batch() {
    return requireNonNullElse(config.batch(), 1);
  }

  @Override
  public int concurrency() {
    return config.concurrency();
  }

  @Override
  public void fetch(List<ObjectNode> fetchKeys, FetchResult into) {
    if (config.batch() == null) {
      fetchOne(fetchKeys.get(0), into);
    } else {
      fetchBatch(fetchKeys, 0, fetchKeys.size(), into);
    }
  }

  private void fetchOne(ObjectNode fetchKey, FetchResult into) {
    Map<String, JsonNode> values = new HashMap<>();
    fetchKey.forEachEntry(values::put);
    AtomicLong count = new AtomicLong();
    Consumer<JsonNode> records =
        element -> {
          requireRecord(element);
          count.incrementAndGet();
          into.add(0, element);
        };
    Request request = template.fill(values);
    try (HttpReply reply = api.send(name(), request)) {
      Envelope envelope = Envelope.EMPTY;
      if (config.dataSelector() == null && !reply.hasNoContent()) {
        Placeholders.elements(reply.document(name())).forEach(records);
      } else {
        envelope = readSelected(reply, records);
      }
      if (count.get() == 0) {
        throw new Failure(name() + ": the reply holds no record. Only 404 and 410 mean deleted.");
      }
      // Beside a single record, a next link leads to the next record.
      if (count.get() > 1) {
        refuseSignOfMore(request, reply, envelope, count.get());
      }
    } catch (NotFoundFailure e) {
      into.gone(0);
    }
  }

  private void refuseSignOfMore(Request request, HttpReply reply, Envelope envelope, long count) {
    List<ReplyField> beside = ReplyField.of(reply, envelope, selector());
    Page page = new Page(request, reply, envelope, beside, null, count, 1, count);
    String sign = new MorePagesDetector(page, true).anySign();
    if (sign != null) {
      throw new Failure(
          "%s: the reply's %s signals more pages, and each reads only one. Make the list a route of its own, and fetch these records with parent and a paginator."
              .formatted(name(), sign));
    }
  }

  private Envelope readSelected(HttpReply reply, Consumer<JsonNode> records) {
    Envelope envelope = Envelope.read(reply, name(), selector(), records);
    envelope.refuseCutShortList(name());
    return envelope;
  }

  private DataSelector selector() {
    return new DataSelector(config.dataSelector(), key);
  }

  /** An error that comes with a status of success must not take the stored record's place. */
  private void requireRecord(JsonNode element) {
    if (!(element instanceof ObjectNode object) || object.isEmpty()) {
      throw new Failure(name() + ": the reply is not a record. Check each.data_selector.");
    }
    RawRecord record = RawRecord.of(object);
    List<String> lacking =
        key.stream().filter(field -> FieldLookup.find(record, field).isMissingNode()).toList();
    if (key.isEmpty() || !lacking.isEmpty()) {
      Envelope.refuseError(object, name(), null);
    }
    if (!lacking.isEmpty()) {
      throw new Failure(
          "%s: the reply has no field '%s', which primary_key names. Check each.data_selector."
              .formatted(name(), lacking.get(0)));
    }
  }

  private void fetchBatch(List<ObjectNode> fetchKeys, int from, int to, FetchResult into) {
    ArrayNode ids = Json.array();
    Map<@Nullable String, Integer> positions = new HashMap<>();
    for (int position = from; position < to; position++) {
      JsonNode id = fetchKeys.get(position).path(ID);
      ids.add(id);
      positions.put(Keys.part(id, () -> spelling.reader("")), position);
    }
    // A reply may type an ID otherwise than the list did.
    for (int position = from; position < to; position++) {
      positions.putIfAbsent(FieldLookup.canonical(ids.get(position - from), spelling), position);
    }
    try (HttpReply reply = api.send(name(), template.fill(Map.of(IDS, ids)))) {
      Set<Integer> answered = new HashSet<>();
      String idField = idField(reply, positions.keySet());
      readSelected(
          reply,
          element -> {
            if (!element.isNull()) {
              requireRecord(element);
              int position =
                  requireNonNull(positions.get(idOf(element, idField, positions.keySet())));
              answered.add(position);
              into.add(position, element);
            }
          });
      for (int position = from; position < to; position++) {
        if (!answered.contains(position)) {
          into.fail(position, name() + ": the reply lacks this ID. Only 404 and 410 mean deleted.");
        }
      }
    } catch (NotFoundFailure e) {
      if (to - from == 1) {
        into.gone(from);
      } else {
        // The answer may be about only one of them.
        fetchBatch(fetchKeys, from, (from + to) / 2, into);
        fetchBatch(fetchKeys, (from + to) / 2, to, into);
      }
    }
  }

  /** The field by which every record of the reply answers to an ID that was asked for. */
  private String idField(HttpReply reply, Set<@Nullable String> asked) {
    List<String> candidates = new ArrayList<>(List.of(ID));
    candidates.addAll(key);
    readSelected(
        reply,
        element ->
            candidates.removeIf(
                field -> !element.isNull() && !asked.contains(idOf(element, field, asked))));
    if (candidates.isEmpty()) {
      throw new Failure(
          "%s: the reply holds a record whose id or primary_key was not asked for. Check each.url and each.data_selector."
              .formatted(name()));
    }
    return candidates.get(0);
  }

  private @Nullable String idOf(JsonNode element, String field, Set<@Nullable String> asked) {
    if (!(element instanceof ObjectNode record)) {
      return null;
    }
    JsonNode id = FieldLookup.find(RawRecord.of(record), field);
    return id.isTextual() && asked.contains(id.textValue())
        ? id.textValue()
        : FieldLookup.canonical(id, spelling);
  }
}
