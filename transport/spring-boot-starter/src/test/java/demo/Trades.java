package demo;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.r2dbc.ArrowR2dbc;
import io.arrowflux.rows.Rows;
import io.r2dbc.spi.ConnectionFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;

/** A whole application, which CI builds as a project of its own and runs against PostgreSQL. */
@SpringBootApplication
@RestController
public class Trades {
  private final ConnectionFactory database;

  Trades(ConnectionFactory database) {
    this.database = database;
  }

  @GetMapping("/trades")
  Flux<RecordBatch> trades() {
    return ArrowR2dbc.query(database, "select * from trades order by id").batches();
  }

  record Total(String sym, long qty) {}

  @GetMapping("/totals") // Arrow for a client that asks for it, and JSON otherwise
  Flux<Total> totals() {
    String sql = "select sym, sum(qty) as qty from trades group by sym order by sym";
    return ArrowR2dbc.query(database, sql).batches().transform(Rows.of(Total.class).fromBatches());
  }

  public static void main(String[] arguments) {
    SpringApplication.run(Trades.class, arguments);
  }
}
