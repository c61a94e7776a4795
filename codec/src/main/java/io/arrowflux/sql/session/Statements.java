package io.arrowflux.sql.session;

import java.util.regex.Pattern;

/** Classifies a statement by its keywords, without parsing it. */
public final class Statements {
  private static final String START = "(?is)(?:\\s|\\(|--[^\\n]*+|/\\*.*?\\*/)*+";
  private static final Pattern READS =
      Pattern.compile(START + "(select|values|table|show|describe|with)\\b");
  private static final Pattern MAY_WRITE =
      Pattern.compile("(?i)\\b(insert|update|delete|merge|into)\\b|;\\s*+[^\\s;]");

  /**
   * Matches string literals, quoted names and comments, up to the first one that databases would
   * read differently.
   */
  private static final Pattern NOT_CODE =
      Pattern.compile(
          "\\G((?:[^'\"`\\\\$#/\\[-]|-(?!-)|/(?![*/]))*+)(?:'[^'\\\\]*+'|\"[^\"\\\\]*+\"|-- [^\\r\\n]*+(?=\\r?\\n|\\z)|/\\*(?!M?!)(?:[^*/]|\\*(?!/))*+\\*/)");

  private static final Pattern OUTSIDE_TRANSACTIONS =
      Pattern.compile(
          START + "(vacuum|pragma|attach|detach|checkpoint|begin|start|commit|rollback)\\b");

  private static final Pattern QUERY =
      Pattern.compile(
          START + "(select|values|table|show|describe|with|explain|from|summarize|pivot)\\b");
  private static final Pattern RUNNING_COMMENT = Pattern.compile("/\\*M?!");
  private static final Pattern TRANSACTION_CONTROL =
      Pattern.compile(START + "(begin|start|commit|rollback|end|abort)\\b");

  private Statements() {}

  /** Whether the SQL is one plain query. False when in doubt. */
  public static boolean onlyReads(String sql) {
    return READS.matcher(sql).lookingAt() && !MAY_WRITE.matcher(code(sql)).find();
  }

  public static boolean refusesTransactions(String sql) {
    return OUTSIDE_TRANSACTIONS.matcher(sql).lookingAt();
  }

  /** Whether the SQL may have a second statement. True when in doubt. */
  public static boolean mayBeSeveral(String sql) {
    return code(sql).stripTrailing().replaceFirst(";$", "").contains(";");
  }

  /** Whether it starts as a query does, and has none of the comments that MySQL runs. */
  public static boolean startsAsQuery(String sql) {
    return QUERY.matcher(sql).lookingAt() && !RUNNING_COMMENT.matcher(sql).find();
  }

  public static boolean controlsTransaction(String sql) {
    return TRANSACTION_CONTROL.matcher(sql).lookingAt();
  }

  private static String code(String sql) {
    return NOT_CODE.matcher(sql).replaceAll("$1 ");
  }
}
