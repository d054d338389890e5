package dev.pannier.source.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.config.HttpConfig;
import dev.pannier.error.Failure;
import dev.pannier.source.fanout.DetailFetcher;
import dev.pannier.source.fanout.FetchResult;
import dev.pannier.values.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A paged request for each parent. */
record ParentRequests(
    ApiClient api,
    RequestTemplate template,
    HttpConfig config,
    List<String> fields,
    List<String> key,
    Spelling spelling)
    implements DetailFetcher {

  private static final int CONCURRENCY = 8;

  @Override
  public String name() {
    return template.name();
  }

  @Override
  public int batch() {
    return 1;
  }

  @Override
  public int concurrency() {
    return requireNonNullElse(config.concurrency(), CONCURRENCY);
  }

  @Override
  public void fetch(List<ObjectNode> fetchKeys, FetchResult into) {
    Map<String, JsonNode> values = new HashMap<>();
    for (String field : fields) {
      JsonNode value = fetchKeys.get(0).path(field);
      if (value.isMissingNode()) {
        throw new Failure(
            "%s: the parent has no field '%s', which {parent.%2$s} names".formatted(name(), field));
      }
      // An empty reference has no details, and its address would be that of something else.
      if (Placeholders.text(value).isBlank() || value.isNull()) {
        return;
      }
      values.put(Placeholders.PARENT + field, value);
    }
    try {
      PageReader pages = new PageReader(api, name(), config, key);
      into.paged(
          pages.read(template.fill(values), into::nextPage, element -> into.add(0, element)));
    } catch (NotFoundFailure e) {
      into.gone(0);
    }
  }
}
