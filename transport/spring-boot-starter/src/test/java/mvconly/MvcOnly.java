package mvconly;

import io.arrowflux.ArrowMessages;
import java.nio.ByteBuffer;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.http.MediaType;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** An application that has only Spring MVC and the starter. CI runs it on each version of Boot. */
@SpringBootApplication
@RestController
public class MvcOnly {
  private static final MediaType ARROW = MediaType.valueOf("application/vnd.apache.arrow.stream");

  record Quote(String sym, double bid) {}

  @GetMapping("/")
  List<Quote> quotes() {
    return List.of(new Quote("ABC", 1.5), new Quote("XYZ", 2));
  }

  @PostMapping("/")
  String take(@RequestBody List<Quote> quotes) {
    return String.valueOf(quotes.equals(quotes()));
  }

  public static void main(String[] args) {
    Assert.state(
        !ClassUtils.isPresent("reactor.netty.http.client.HttpClient", null),
        "RestClient would switch to Reactor Netty, and ignore the JVM's proxy");
    try (var context =
        SpringApplication.run(
            MvcOnly.class,
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--logging.level.root=warn")) {
      var rest =
          RestClient.create(
              "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
      byte[] body = rest.get().accept(ARROW).retrieve().body(byte[].class);
      Assert.state(
          ArrowMessages.decodeStream(ByteBuffer.wrap(body)).get(0).rowCount() == 2, "the download");
      String same = rest.post().contentType(ARROW).body(body).retrieve().body(String.class);
      Assert.state("true".equals(same), "the upload");
    }
  }
}
