package io.arrowflux.flux;

import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Passes on every signal but the items. An operator overrides those that it changes. */
abstract class ForwardingSubscriber<I, O> implements CoreSubscriber<I>, Subscription {
  final CoreSubscriber<? super O> downstream;
  Subscription upstream = Operators.emptySubscription();

  ForwardingSubscriber(CoreSubscriber<? super O> downstream) {
    this.downstream = downstream;
  }

  @Override
  public final Context currentContext() {
    return downstream.currentContext();
  }

  @Override
  public final void onSubscribe(Subscription subscription) {
    upstream = subscription;
    downstream.onSubscribe(this);
  }

  @Override
  public void onError(Throwable error) {
    downstream.onError(error);
  }

  @Override
  public void onComplete() {
    downstream.onComplete();
  }

  @Override
  public void request(long count) {
    upstream.request(count);
  }

  @Override
  public void cancel() {
    upstream.cancel();
  }
}
