package io.arrowflux.ipc.framing;

import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.BatchHeader;
import io.arrowflux.ipc.format.Footer;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Notes where a file's messages lie, and ends it with the footer that lists them. */
public final class FileIndex {
  private final Schema schema;
  private final List<Long> dictionaryIds;
  private final Supplier<Metadata> metadata;
  private final Map<Long, Footer.Block> dictionaries = new HashMap<>();
  private final List<Footer.Block> batches = new ArrayList<>();

  public FileIndex(Schema schema, List<Long> dictionaryIds, Supplier<Metadata> metadata) {
    this.schema = schema;
    this.dictionaryIds = dictionaryIds;
    this.metadata = metadata;
  }

  void note(OutgoingMessage message, Chunks out) {
    var block = new Footer.Block(message.offset(), message.metadataEnd(), message.bodyLength());
    BatchHeader.ForDictionary dictionary = message.dictionary;
    if (dictionary != null) {
      dictionaries.put(dictionary.id(), block); // a longer one supersedes the first
    } else if (message.kind() == Frame.Kind.RECORD_BATCH) {
      batches.add(block);
    } else if (message.kind() == Frame.Kind.END) {
      List<Footer.Block> listed =
          dictionaries.values().stream()
              .sorted(Comparator.comparingLong(Footer.Block::offset))
              .toList();
      out.add(Footer.write(schema, dictionaryIds, listed, batches, metadata.get()));
    }
  }
}
