package io.arrowflux.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.jdbc.ArrowJdbc;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadCommandTest {
  @TempDir Path folder;

  @Test
  void createsAppendsAndUpserts() throws Exception {
    load(Samples.stream(), "--create").succeeds();
    load(Samples.stream()).succeeds();
    assertThat(count()).isEqualTo(6);

    sql("drop table t");
    load(Samples.stream(), "--create", "--key", "id").succeeds();
    load(Samples.stream(), "--key", "id").succeeds();
    assertThat(count()).isEqualTo(3);
  }

  @Test
  void aBrokenSourceLoadsNothing() throws Exception {
    sql("create table t(id integer, sym varchar)");

    load(Samples.broken()).failsWith("not Arrow");

    assertThat(count()).isZero();
  }

  @Test
  void aColumnThatTheTableLacksMustBeLeftOut() throws Exception {
    sql("create table t(id integer)");

    load(Samples.stream()).failsWith("sym");
    load(Samples.stream(), "--select", "id").succeeds();

    assertThat(count()).isEqualTo(3);
  }

  private Run load(byte[] input, Object... options) throws URISyntaxException {
    Path jar =
        Path.of(JdbcDataSource.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    return Run.fed(
        input,
        Stream.concat(Stream.of("load", "-", url(), "t", "--driver", jar), Stream.of(options))
            .toArray());
  }

  private String url() {
    return "jdbc:h2:" + folder.resolve("db");
  }

  private void sql(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private long count() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url())) {
      return ArrowJdbc.query(connection, "select count(*) from t")
          .batches()
          .blockLast()
          .column(0)
          .getLong(0);
    }
  }
}
