package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.Metadata;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import picocli.CommandLine.TypeConversionException;
import reactor.core.publisher.Mono;

/** Moves a source's rows to a target, for {@code copy} and {@code sql}. */
record Transfer(Shell shell, CopyOptions options, Location target) {
  void from(Source source) {
    var footer = new AtomicReference<>(Metadata.EMPTY);
    if (options.format(target.format()).format() != null
        && !(target instanceof PathLocation || target instanceof StandardStreams)) {
      throw new TypeConversionException("a server takes only Arrow; leave out --format");
    }
    Reading plain = options.reading();
    Reading reading = plain.withOptions(plain.options().withFooterListener(footer::set));
    EncodeOptions encoding = options.encoding(target.format()).withFooterMetadata(footer::get);
    warnIfMisnamed(options.format(target.format()));
    Function<ArrowStream, ArrowStream> reshaping = options.reshaping();
    try (var progress = new Progress(shell)) {
      source.read(reading, in -> write(reshaping.apply(in), encoding, progress)).blockLast();
    }
  }

  private Mono<Void> write(ArrowStream stream, EncodeOptions encoding, Progress progress) {
    return shell
        .stop()
        .interrupting(
            stream.transform(batches -> batches.doOnNext(progress::add)),
            rows -> options.formatted(target).write(rows, encoding));
  }

  /** Readers such as pandas and Polars go by the name, and take only the one format. */
  private void warnIfMisnamed(DataFormat written) {
    if (!(target instanceof PathLocation)) {
      return;
    }
    String name = target.toString().toLowerCase(Locale.ROOT);
    if (written == DataFormat.STREAM && target.format() == DataFormat.FILE) {
      warn("a file, but gets a stream, which pandas cannot open; leave out --format stream");
    } else if (written == DataFormat.FILE && name.endsWith(".arrows")) {
      warn("a stream, but gets a file; name it .arrow, or leave out --format file");
    }
  }

  private void warn(String disagreement) {
    shell.report("warning: " + target + " is named as " + disagreement);
  }
}
