package io.arrowflux.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A bean has the properties that the JDK finds in it. */
class IntrospectorTest {
  public static class Names {
    private String eTag = "e";
    private int xPos = 1;
    private String url = "u";
    private boolean oK = true;

    public String geteTag() {
      return eTag;
    }

    public void seteTag(String eTag) {
      this.eTag = eTag;
    }

    public int getxPos() {
      return xPos;
    }

    public void setxPos(int xPos) {
      this.xPos = xPos;
    }

    public String getURL() {
      return url;
    }

    public void setURL(String url) {
      this.url = url;
    }

    public boolean isoK() {
      return oK;
    }

    public void setoK(boolean oK) {
      this.oK = oK;
    }

    public int get_1() {
      return 1;
    }

    public int get() {
      return 0;
    }

    public static int getStatic() {
      return 0;
    }
  }

  public static class Holder<T> {
    T held;

    public T getValue() {
      return held;
    }

    public void setValue(T value) {
      held = value;
    }
  }

  public static class SetterOverridden extends Holder<String> {
    @Override
    public void setValue(String value) {
      held = value.strip();
    }
  }

  public static class GetterOverridden extends Holder<String> {
    @Override
    public String getValue() {
      return held;
    }
  }

  public static class Deeper extends SetterOverridden {
    @Override
    public String getValue() {
      return held;
    }

    public void setValue(int other) {
      throw new AssertionError();
    }
  }

  @ParameterizedTest
  @ValueSource(
      classes = {Names.class, SetterOverridden.class, GetterOverridden.class, Deeper.class})
  <T> void theSamePropertiesGoOutAndComeBack(Class<T> type) throws Exception {
    PropertyDescriptor[] properties =
        Introspector.getBeanInfo(type, Object.class).getPropertyDescriptors();
    T bean = type.getConstructor().newInstance();
    if (bean instanceof Names names) {
      names.seteTag("other");
      names.setxPos(7);
      names.setoK(false);
    } else {
      ((Holder<?>) bean).getClass().getMethod("setValue", Object.class).invoke(bean, "text");
    }
    RecordBatch batch = Rows.of(type).toBatch(List.of(bean));
    T again = Rows.of(type).fromBatch(batch).get(0);

    assertThat(batch.schema().fields()).hasSameSizeAs(properties);
    for (PropertyDescriptor property : properties) {
      Object value = property.getReadMethod().invoke(bean);
      assertThat(batch.column(property.getName()).get(0)).isEqualTo(value);
      assertThat(property.getReadMethod().invoke(again)).isEqualTo(value);
    }
  }
}
