package io.arrowflux.ipc.decode;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.ipc.framing.Message;
import io.arrowflux.ipc.framing.MessageSource;
import io.arrowflux.schema.Schema;
import io.arrowflux.work.Work;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one loop that turns messages into events, whichever API drives it. While tasks are under way
 * it reads ahead, within a bound; events and the error still come in the order of the input.
 */
public final class Decoder {
  /** What is made of messages. */
  public enum Mode {
    /** Nothing: they are handed on whole. */
    FRAMES,
    /** Batches. A further stream must have the same fields. */
    ONE_SCHEMA,
    /** Batches, and a start for each new schema. */
    MANY_SCHEMAS
  }

  private final MessageSource source;
  private final StreamReader reader;
  private final MemoryAccount account;
  private final boolean framesOnly;
  private final boolean stopAtEndMarker;

  private final Deque<Step> underWay = new ArrayDeque<>(0);
  private long bytesUnderWay;

  /**
   * A step whose memory is not charged yet, because the gate refused it or the step is not needed
   * yet.
   */
  private @Nullable Step unpaid;

  private boolean stopped;
  private boolean ended;

  /** Found while reading ahead, and thrown when all before it is delivered. */
  private @Nullable RuntimeException failure;

  /**
   * The error that the source failed with. It is held back because deferred batches may still be
   * valid.
   */
  private @Nullable RuntimeException cut;

  public Decoder(MessageSource source, Mode mode, DecodeOptions options, MemoryAccount account) {
    this.source = source;
    this.account = account;
    reader = new StreamReader(options, mode == Mode.MANY_SCHEMAS, account);
    framesOnly = mode == Mode.FRAMES;
    stopAtEndMarker = options.stopAtEndMarker();
  }

  /** For batches whose schema came separately. */
  public void start(Schema schema) {
    reader.start(schema, false);
  }

  /**
   * Once it has thrown, it throws the same again.
   *
   * @param wanted false if nobody has asked for a batch yet, so that none should be decompressed
   */
  public Event next(boolean wanted) {
    while (true) {
      Step first = underWay.peekFirst();
      Event event;
      if (first != null && Objects.requireNonNull(first.work).isDone()) {
        event = collect(first);
      } else if (first != null && !mayReadAhead()) {
        event = Event.Pause.WAITING;
      } else if (failure != null) {
        throw failure;
      } else {
        event = ended ? Event.Pause.END : advance(wanted);
      }
      if (event != null) {
        return event;
      }
    }
  }

  /** Returns the next event other than a task. Tasks are run on the calling thread. */
  public Event nextHere() {
    Event event = next(true);
    while (event instanceof Event.Task task) {
      task.work().runHere();
      event = next(true);
    }
    return event;
  }

  private @Nullable Event collect(Step step) {
    underWay.removeFirst();
    bytesUnderWay -= step.heldBytes();
    try {
      Objects.requireNonNull(step.work).requireSuccess();
      return step.result;
    } catch (RuntimeException e) {
      underWay.clear();
      cut = step.message.isInFile() ? cut : null; // in a stream, this fault came first
      return fail(e);
    }
  }

  private boolean mayReadAhead() {
    Step last = underWay.getLast();
    return !ended
        && (last.frozenDictionaries != null || Objects.requireNonNull(last.work).isDone())
        && Work.hasRoom(underWay.size(), bytesUnderWay);
  }

  /** Returns null if the caller should call again. */
  private @Nullable Event advance(boolean wanted) {
    try {
      return unpaid == null ? takeMessage(wanted) : begin(unpaid, wanted);
    } catch (RuntimeException e) {
      return fail(e);
    }
  }

  private @Nullable Event fail(RuntimeException e) {
    failure = cut == null ? e : cut;
    ended = true;
    return null;
  }

  private @Nullable Event takeMessage(boolean wanted) {
    Message message = reader.resume();
    if (message == null && !stopped) {
      try {
        message = source.poll();
      } catch (RuntimeException e) {
        cut = e;
        stopped = true;
        reader.expectNoMore();
        return null;
      }
    }
    if (message == null && cut != null) {
      return fail(cut);
    }
    if (message == null) {
      ended = stopped || source.hasEnded();
      reader.checkGathered(ended ? 0 : source.partialBytes());
      return ended ? null : Event.Pause.NEEDS_INPUT;
    }
    if (message.aside() != null) {
      return begin(new Step(message, null, null, 0), wanted);
    }
    stopped |= stopAtEndMarker && message.kind() == Frame.Kind.END;
    if (framesOnly) {
      return new Event.Whole(message, message.chargedBytes());
    }
    Step step = reader.plan(message);
    return step == null ? null : begin(step, wanted);
  }

  private @Nullable Event begin(Step step, boolean wanted) {
    boolean canWait = step.furtherBytes > 0 && step.message.kind() == Frame.Kind.RECORD_BATCH;
    unpaid = (wanted || !canWait) && account.tryCharge(step.furtherBytes) ? null : step;
    if (unpaid != null) {
      return Event.Pause.WAITING;
    }
    if (step.weight == null && underWay.isEmpty()) {
      return reader.read(step);
    }
    reader.freezeDictionaries(step);
    var work =
        new Work(
            step.jobs(),
            () -> step.result = reader.read(step),
            Objects.requireNonNullElse(step.weight, Work.Weight.LIGHT));
    step.work = work;
    underWay.addLast(step);
    bytesUnderWay += step.heldBytes();
    return new Event.Task(work);
  }
}
