package io.arrowflux.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.ActionType;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.Criteria;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightProducer;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.OutboundStreamListener;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The service that ArrowJavaFlightTest has too: three batches of the numbers from 0. */
final class Numbers implements FlightProducer {
  static final int ROWS = 50_000;
  static final Schema SCHEMA =
      new Schema(List.of(Field.nullable("n", new ArrowType.Int(64, true))));

  static void send(OutboundStreamListener out, VectorSchemaRoot root) {
    for (int batch = 0; batch < 3; batch++) {
      root.allocateNew();
      for (int row = 0; row < ROWS; row++) {
        ((BigIntVector) root.getVector(0)).setSafe(row, (long) batch * ROWS + row);
      }
      root.setRowCount(ROWS);
      out.putNext(Peer.buffer(("batch " + batch).getBytes(UTF_8)));
    }
  }

  /** The metadata and the last value of the stream's current batch. */
  static String describe(FlightStream in) {
    return new String(Peer.bytes(in.getLatestMetadata()), UTF_8)
        + ": "
        + in.getRoot().getVector(0).getObject(ROWS - 1);
  }

  @Override
  public void getStream(CallContext context, Ticket ticket, ServerStreamListener out) {
    VectorSchemaRoot root = VectorSchemaRoot.create(SCHEMA, Peer.MEMORY);
    out.start(root);
    send(out, root);
    out.completed();
  }

  @Override
  public void listFlights(CallContext context, Criteria criteria, StreamListener<FlightInfo> out) {
    out.onNext(
        getFlightInfo(context, FlightDescriptor.path(new String(criteria.getExpression(), UTF_8))));
    out.onCompleted();
  }

  @Override
  public FlightInfo getFlightInfo(CallContext context, FlightDescriptor descriptor) {
    return new FlightInfo(
        SCHEMA, descriptor, List.of(new FlightEndpoint(new Ticket(new byte[] {1}))), -1, -1);
  }

  @Override
  public Runnable acceptPut(CallContext context, FlightStream in, StreamListener<PutResult> out) {
    return () -> {
      while (in.next()) {
        out.onNext(PutResult.metadata(Peer.buffer(describe(in).getBytes(UTF_8))));
      }
      out.onCompleted();
    };
  }

  @Override
  public void doExchange(CallContext context, FlightStream in, ServerStreamListener out) {
    for (boolean started = false; in.next(); started = true) {
      if (!started) {
        out.start(in.getRoot());
      }
      out.putNext(Peer.buffer(Peer.bytes(in.getLatestMetadata())));
    }
    out.completed();
  }

  @Override
  public void doAction(CallContext context, Action action, StreamListener<Result> out) {
    out.onNext(new Result(context.peerIdentity().getBytes(UTF_8)));
    out.onError(
        CallStatus.NOT_FOUND.withDescription("100% " + action.getType()).toRuntimeException());
  }

  @Override
  public void listActions(CallContext context, StreamListener<ActionType> out) {
    out.onNext(new ActionType("who", "tells"));
    out.onCompleted();
  }
}
