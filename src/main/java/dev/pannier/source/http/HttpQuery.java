package dev.pannier.source.http;

import dev.pannier.config.HttpConfig;
import dev.pannier.source.polled.PassStability;
import dev.pannier.source.polled.Query;
import dev.pannier.source.polled.Range;
import dev.pannier.source.polled.RangeUse;
import dev.pannier.source.polled.Receiver;
import dev.pannier.values.Spelling;
import java.util.List;

/** A request that lists records, IDs or keys, over any number of pages. */
record HttpQuery(
    ApiClient api, RequestTemplate template, HttpConfig config, List<String> key, Spelling spelling)
    implements Query {

  @Override
  public String name() {
    return template.name();
  }

  @Override
  public RangeUse rangeUse() {
    return template.rangeUse();
  }

  @Override
  public PassStability read(Range range, Receiver receiver) {
    return new PageReader(api, name(), config, key)
        .read(template.fill(range), receiver::nextPage, receiver::element);
  }
}
