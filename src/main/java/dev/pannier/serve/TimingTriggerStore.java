package dev.pannier.serve;

import org.quartz.ScheduleBuilder;
import org.quartz.SimpleTrigger;
import org.quartz.impl.jdbcjobstore.SimplePropertiesTriggerPersistenceDelegateSupport;
import org.quartz.impl.jdbcjobstore.SimplePropertiesTriggerProperties;
import org.quartz.spi.MutableTrigger;
import org.quartz.spi.OperableTrigger;

/** Tells Quartz's job store how to keep a {@link TimingTrigger}. Quartz creates it by name. */
public final class TimingTriggerStore extends SimplePropertiesTriggerPersistenceDelegateSupport {
  @Override
  public boolean canHandleTriggerType(OperableTrigger trigger) {
    return trigger instanceof TimingTrigger;
  }

  @Override
  public String getHandledTriggerTypeDiscriminator() {
    return "TIMING";
  }

  @Override
  protected SimplePropertiesTriggerProperties getTriggerProperties(OperableTrigger trigger) {
    SimplePropertiesTriggerProperties columns = new SimplePropertiesTriggerProperties();
    columns.setString1(((TimingTrigger) trigger).timing());
    columns.setString2(((TimingTrigger) trigger).zone());
    return columns;
  }

  @Override
  protected TriggerPropertyBundle getTriggerPropertyBundle(
      SimplePropertiesTriggerProperties columns) {
    ScheduleBuilder<SimpleTrigger> builder =
        new ScheduleBuilder<>() {
          @Override
          protected MutableTrigger build() {
            return new TimingTrigger(columns.getString1(), columns.getString2());
          }
        };
    return new TriggerPropertyBundle(builder, null, null);
  }
}
