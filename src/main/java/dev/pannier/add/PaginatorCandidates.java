package dev.pannier.add;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.pannier.config.PagingFlag;
import dev.pannier.source.http.FirstReply;
import dev.pannier.values.Names;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The paginators that a first reply makes worth trying, the likeliest first. */
final class PaginatorCandidates {
  private static final int DEEPEST = 4;
  private static final int MOST_TOKENS = 3;
  private static final int USUAL_LIMIT = 100;
  private static final Set<Integer> USUAL_PAGE_SIZES =
      Set.of(10, 15, 20, 25, 30, 40, 50, 100, 200, 250, 300, 500, 1000, 2000, 2500, 5000, 10_000);
  private static final Pattern LINK = Pattern.compile("(?i)https?://.*|[/?].*|[\\w./-]+\\?.*=.*");
  private static final Pattern EXACT_TOTAL =
      Pattern.compile("total_?(count|results|records|items|elements|entries)");
  private static final Pattern PAGE_COUNT = Pattern.compile("(total_?)?pages|page_count|last_page");
  private static final List<String> TOKEN_PARAMETERS =
      List.of(
          "cursor",
          "after",
          "page_token",
          "pageToken",
          "page",
          "offset",
          "start_cursor",
          "next_token",
          "continuation",
          "continuationToken",
          "pagination_token",
          "token",
          "start");
  private static final List<String> PAGE_PARAMETERS =
      List.of("page", "page_number", "pageNumber", "page[number]", "_page", "p");
  private static final List<String> OFFSET_PARAMETERS =
      List.of("offset", "skip", "$skip", "start", "startAt", "page[offset]", "from");
  private static final List<String> LIMIT_PARAMETERS =
      List.of(
          "limit",
          "$top",
          "maxResults",
          "page[limit]",
          "per_page",
          "size",
          "count",
          "rows",
          "take");
  private static final List<String> KEY_PARAMETERS =
      List.of("starting_after", "since_id", "after_id", "after");

  private final FirstReply reply;
  private final int pageSize;
  private final List<String> key;

  /** The single values outside any list, by their paths. */
  private final Map<String, JsonNode> fields = new LinkedHashMap<>();

  PaginatorCandidates(FirstReply reply, int pageSize, List<String> key) {
    this.reply = reply;
    this.pageSize = pageSize;
    this.key = key;
    flatten(reply.document(), "", DEEPEST);
  }

  private void flatten(JsonNode object, String path, int depth) {
    object.forEachEntry(
        (name, value) -> {
          if (value.isValueNode()) {
            fields.put(path + name, value);
          } else if (depth > 1) {
            flatten(value, path + name + ".", depth - 1);
          }
        });
  }

  /**
   * Each as its keys and values in turn. Links and tokens come first, since they skip no record.
   */
  List<List<String>> all() {
    return Stream.of(links(), tokens(), lastRecords(), pageNumbers(), offsets(pageSize))
        .flatMap(Function.identity())
        .distinct()
        .map(paginator -> Stream.concat(paginator.stream(), endFlag().stream()).toList())
        .toList();
  }

  /** For an address that asks for page 1, which may be the second. */
  List<List<String>> fromPageZero() {
    return PAGE_PARAMETERS.stream()
        .filter(name -> "1".equals(reply.parameters().get(name)))
        .map(name -> pageNumber(name, "0"))
        .toList();
  }

  /** Those that can be seen to work while all records fit on one page. */
  List<List<String>> counting() {
    return Stream.concat(pageNumbers(), offsets(Math.max(pageSize, USUAL_LIMIT))).toList();
  }

  /** Whether the reply is as long as pages usually are, and does not say that it has everything. */
  boolean looksCutOff() {
    String size = Integer.toString(pageSize);
    boolean isPageSize =
        USUAL_PAGE_SIZES.contains(pageSize) || reply.parameters().containsValue(size);
    return isPageSize
        && pageCounts().noneMatch(pages -> pages == 1)
        && !size.equals(reply.headers().get("x-total-count"))
        && fields.entrySet().stream()
            .noneMatch(field -> marksTheEnd(lastName(field.getKey()), field.getValue()));
  }

  private boolean marksTheEnd(String name, JsonNode value) {
    PagingFlag flag = PagingFlag.named(name);
    if (flag == PagingFlag.MORE || flag == PagingFlag.LAST) {
      return value.equals(BooleanNode.valueOf(!flag.meansMore()));
    }
    String words = Names.snake(name);
    return (FirstReply.namesNextPage(name) && value.asText("").isEmpty())
        || ((words.equals("total") || EXACT_TOTAL.matcher(words).matches())
            && value.asLong() == pageSize);
  }

  /** The field that would hold a link if there were a second page. */
  Optional<List<String>> emptyLink() {
    return leads()
        .filter(
            path -> valueAt(path).isEmpty() && lastName(path).matches("(?i)next|.*(url|uri|link)"))
        .findFirst()
        .map(path -> List.of("type", "json_link", "next_url_path", path));
  }

  /** The paths of what is named like the way on, or stands within such an object. */
  private Stream<String> leads() {
    return fields.keySet().stream()
        .filter(
            path ->
                FirstReply.namesNextPage(lastName(path))
                    || path.matches("(?i)(.*\\.)?next(_?page)?\\.[^.]+"))
        .filter(path -> !requireNonNull(fields.get(path)).isBoolean())
        .sorted(Comparator.comparing(path -> !path.toLowerCase(Locale.ROOT).contains("next")));
  }

  private Stream<List<String>> links() {
    return leads()
        .filter(path -> LINK.matcher(valueAt(path)).matches())
        .map(path -> List.of("type", "json_link", "next_url_path", path));
  }

  private Stream<List<String>> tokens() {
    Stream<String> paths =
        Stream.concat(
                leads(),
                fields.keySet().stream()
                    .filter(path -> path.equals("offset") && !valueAt(path).matches("\\d*")))
            .filter(path -> !valueAt(path).isEmpty() && !valueAt(path).matches("(?i)https?://.*"));
    return Stream.concat(
        paths.limit(MOST_TOKENS).flatMap(path -> cursors("cursor_path", path, lastName(path))),
        reply.tokenHeaders().stream()
            .limit(MOST_TOKENS)
            .flatMap(
                header ->
                    cursors(
                        "cursor_header",
                        header,
                        header.replaceFirst("^x-", "").replace('-', '_'))));
  }

  /** A token called `nextPageToken` is most often sent as `pageToken`. */
  private Stream<List<String>> cursors(String option, String place, String name) {
    String bare = StringUtils.uncapitalize(name.replaceFirst("(?i)^next[_-]?(?=.)", ""));
    return Stream.concat(Stream.of(bare, name), TOKEN_PARAMETERS.stream())
        .filter(parameter -> !parameter.equals("page") || !isOffset(place))
        .map(parameter -> List.of("type", "cursor", option, place, "cursor_param", parameter));
  }

  /** As a page's number, an offset would lead to other records too, and skip those between. */
  private boolean isOffset(String place) {
    String token =
        fields.containsKey(place) ? valueAt(place) : reply.headers().getOrDefault(place, "");
    return token.matches("[3-9]|\\d{2,}");
  }

  private Stream<List<String>> lastRecords() {
    return key.size() != 1
        ? Stream.empty()
        : likely(KEY_PARAMETERS, endFlag().isEmpty() ? 2 : KEY_PARAMETERS.size())
            .map(name -> List.of("type", "last_record", "cursor_param", name, "field", key.get(0)));
  }

  /** Where the address has a page's number, the reply need not have been the first page. */
  private Stream<List<String>> pageNumbers() {
    return likely(PAGE_PARAMETERS, looksCutOff() ? PAGE_PARAMETERS.size() : 1)
        .flatMap(
            name ->
                (reply.parameters().containsKey(name) ? Stream.of("0", "1") : Stream.of("1", "0"))
                    .map(base -> pageNumber(name, base)));
  }

  private List<String> pageNumber(String parameter, String base) {
    return withTotal("type", "page_number", "page_param", parameter, "base_page", base);
  }

  private Stream<List<String>> offsets(int asked) {
    String size = Integer.toString(Math.max(1, asked));
    return likely(OFFSET_PARAMETERS, looksCutOff() ? OFFSET_PARAMETERS.size() : 2)
        .map(
            name -> {
              String limit =
                  name.equals("$skip")
                      ? "$top"
                      : likely(LIMIT_PARAMETERS, 1).findFirst().orElseThrow();
              return withTotal(
                  "type", "offset", "limit", size, "offset_param", name, "limit_param", limit);
            });
  }

  /** The parameters that the request or the reply mentions, and then the most usual ones. */
  private Stream<String> likely(List<String> parameters, int usual) {
    Stream<String> sent = parameters.stream().filter(reply.parameters()::containsKey);
    Stream<String> echoed =
        parameters.stream()
            .filter(name -> fields.keySet().stream().anyMatch(path -> lastName(path).equals(name)));
    return Stream.of(sent, echoed, parameters.stream().limit(usual))
        .flatMap(Function.identity())
        .distinct();
  }

  private List<String> withTotal(String... paginator) {
    Stream<String> total =
        fields.keySet().stream()
            .filter(this::countsRecords)
            .filter(path -> requireNonNull(fields.get(path)).asLong() > pageSize)
            .limit(1)
            .flatMap(path -> Stream.of("total_path", path));
    return Stream.concat(Stream.of(paginator), total).toList();
  }

  /** A field just called `total` may count pages, unless another does, with a lower number. */
  private boolean countsRecords(String path) {
    String name = Names.snake(lastName(path));
    long count = requireNonNull(fields.get(path)).asLong();
    return EXACT_TOTAL.matcher(name).matches()
        || (name.equals("total") && pageCounts().anyMatch(pages -> pages > 0 && pages < count));
  }

  private LongStream pageCounts() {
    return fields.entrySet().stream()
        .filter(field -> PAGE_COUNT.matcher(Names.snake(lastName(field.getKey()))).matches())
        .mapToLong(field -> field.getValue().asLong());
  }

  /** A flag that says now that there is more. */
  private List<String> endFlag() {
    for (Map.Entry<String, JsonNode> field : fields.entrySet()) {
      PagingFlag flag = PagingFlag.named(lastName(field.getKey()));
      if ((flag == PagingFlag.MORE || flag == PagingFlag.LAST)
          && field.getValue().equals(BooleanNode.valueOf(flag.meansMore()))) {
        return List.of(flag.meansMore() ? "has_more_path" : "is_last_path", field.getKey());
      }
    }
    return List.of();
  }

  private String valueAt(String path) {
    return requireNonNull(fields.get(path)).asText("");
  }

  private static String lastName(String path) {
    return path.substring(path.lastIndexOf('.') + 1);
  }
}
