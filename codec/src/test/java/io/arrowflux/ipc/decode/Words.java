package io.arrowflux.ipc.decode;

import io.arrowflux.handmade.RawBatch;
import io.arrowflux.handmade.RawStream;
import io.arrowflux.handmade.Wire;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;

/** Messages for a stream of one dictionary-encoded text column. */
final class Words {
  static final long ID = 7;
  static final DataType TYPE = new DataType.Dictionary(DataType.INT32, DataType.UTF8, false, ID);
  static final Schema SCHEMA = Schema.of(Field.nullable("word", TYPE));

  /** The indices of dictionary 1 lead to structs, which hold the words. */
  static final Schema NESTED =
      Schema.of(
          Field.nullable(
              "outer",
              new DataType.Dictionary(
                  DataType.INT32, DataType.structOf(SCHEMA.field(0)), false, 1)));

  private Words() {}

  static RawStream stream(RawBatch... messages) {
    return new RawStream(SCHEMA, messages);
  }

  static RawBatch dictionary(String... words) {
    int[] offsets = new int[words.length + 1];
    for (int i = 0; i < words.length; i++) {
      offsets[i + 1] = offsets[i] + words[i].length();
    }
    return RawBatch.of(words.length, Wire.ints(offsets), Wire.text(String.join("", words)))
        .asDictionary(ID, false);
  }

  static RawBatch delta(String... words) {
    return dictionary(words).asDictionary(ID, true);
  }

  /** The outer dictionary of {@link #NESTED}. */
  static RawBatch outer(boolean delta, int... indices) {
    RawBatch structs = batch(indices).asDictionary(1, delta);
    structs.nodes.add(structs.nodes.get(0));
    structs.buffers.add(0, new byte[0]);
    return structs;
  }

  static RawBatch batch(int... indices) {
    return RawBatch.of(indices.length, Wire.ints(indices));
  }

  static RawBatch oneNull() {
    RawBatch batch = batch(0);
    batch.nodes.set(0, new RawBatch.Node(1, 1));
    batch.buffers.set(0, new byte[1]);
    return batch;
  }
}
