package io.arrowflux.cli;

import io.arrowflux.schema.DataType;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import reactor.core.scheduler.Schedulers;

/** Parses the arguments, runs one command, and turns its outcome into an exit code. */
@Command(
    name = "arrowflux",
    description =
        "Reads, writes and serves Apache Arrow streams and files, CSV, JSON lines and Parquet.",
    footer =
        "%nSRC and DST are a path, -, tcp://HOST:PORT or an http(s)://, ws(s):// or grpc(+tls):// URL.",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    scope = ScopeType.INHERIT)
public final class Main {
  static final int FAILURE = 1;

  final Shell shell;

  private Main(Shell shell) {
    this.shell = shell;
  }

  /** Exits with 0 on success, 1 for bad data or I/O, and 2 for bad usage. */
  public static void main(String[] args) {
    var stop = new StopSignal();
    Runtime.getRuntime().addShutdownHook(new Thread(stop::raiseAndWait));
    Shell shell = Shell.ofProcess(List.of(args), stop);
    // Reactor does not pass on an OutOfMemoryError, so the command would wait for ever.
    Schedulers.onHandleError(
        (thread, error) -> {
          shell.report(error);
          System.exit(FAILURE);
        });
    int exitCode = run(shell);
    stop.commandEnded();
    System.exit(exitCode);
  }

  static int run(Shell shell) {
    var commands =
        new CommandLine(new Main(shell))
            .addSubcommand(new DemoCommand(shell))
            .addSubcommand(new CopyCommand(shell))
            .addSubcommand(new RecordCommand(shell))
            .addSubcommand(new CatCommand(shell))
            .addSubcommand(new SqlCommand(shell))
            .addSubcommand(new LoadCommand(shell))
            .addSubcommand(new InspectCommand(shell))
            .addSubcommand(new ValidateCommand(shell))
            .addSubcommand(new ServeCommand(shell))
            .addSubcommand(new EchoCommand(shell))
            .registerConverter(Location.class, text -> Location.parse(text, shell))
            .registerConverter(DataType.class, FormatOptions::parseType)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setOut(new PrintWriter(new OutputStreamWriter(shell.out(), StandardCharsets.UTF_8)))
            .setParameterExceptionHandler((error, given) -> badUsage(shell, error))
            .setExecutionExceptionHandler(
                (error, command, parsed) ->
                    error instanceof TypeConversionException
                        ? badUsage(shell, new ParameterException(command, error.getMessage()))
                        : failed(shell, error));
    commands
        .getCommandSpec()
        .version("arrowflux " + Main.class.getPackage().getImplementationVersion());
    return commands.execute(shell.arguments().toArray(String[]::new));
  }

  private static int badUsage(Shell shell, ParameterException error) {
    CommandLine command = error.getCommandLine();
    shell.report(error);
    shell
        .err()
        .print(
            command.getParent() == null
                ? command.getUsageMessage()
                : "Usage: " + command.getHelp().synopsis("Usage: ".length()));
    return ExitCode.USAGE;
  }

  private static int failed(Shell shell, Exception error) {
    shell.report(error);
    return FAILURE;
  }
}
