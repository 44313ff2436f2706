package org.shardscope.app.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.incidents.RecordedFolder;
import org.shardscope.app.incidents.report.SpanReport;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.terminal.FailureReport;
import org.shardscope.app.ui.Words;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Describes a span of a recording. */
@Command(
        name = "report",
        description = "Describes a span of a recorded history, on standard output.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:Done", "1:The folder has no recording that can be read", "2:Wrong arguments"},
        sortOptions = false)
final class ReportCommand implements Callable<Integer> {
    enum ReportFormat {
        HTML,
        JSON
    }

    private static final Pattern AGO = Pattern.compile("-?(\\d{1,6})([smhd])");

    @Spec
    private @Nullable CommandSpec command;

    @Parameters(paramLabel = "FOLDER", description = "What 'record' wrote, or a connection's folder in the window's.")
    private @Nullable Path folder;

    @Option(
            names = "--from",
            paramLabel = "T",
            description =
                    "Such as 2026-03-14T03:10:00Z; without a zone, in this computer's; 03:10 for the last such time; or 90m for that long ago. By default, the start.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "T", description = "By default, the end.")
    private @Nullable String to;

    @Option(names = "--format", paramLabel = "html|json", description = "The default is html.")
    private ReportFormat format = ReportFormat.HTML;

    @Override
    public Integer call() throws InterruptedException {
        CommandLine commandLine = requireNonNull(command).commandLine();
        ZonedDateTime now = ZonedDateTime.now(ZoneId.systemDefault());
        Optional<Long> start = Optional.ofNullable(from).map(text -> time(text, now, commandLine));
        Optional<Long> end = Optional.ofNullable(to).map(text -> time(text, now, commandLine));
        if (start.isPresent() && end.isPresent() && start.get() >= end.get()) {
            throw new ParameterException(commandLine, "--from must be before --to.");
        }
        try (RecordedFolder recorded = RecordedFolder.open(requireNonNull(folder))) {
            Interval all = recorded.extent()
                    .orElseThrow(() -> new IOException("Nothing has been recorded in " + folder + " yet."));
            long first = start.orElse(Math.min(all.start(), end.orElse(Long.MAX_VALUE) - 1));
            Interval span = new Interval(first, end.orElse(Math.max(all.end(), first + 1)));
            if (!span.overlaps(all)) {
                commandLine
                        .getErr()
                        .printf(
                                "shardscope: The span is outside the recording, which is of %s to %s.%n",
                                Words.moment(Instant.ofEpochMilli(all.start())),
                                Words.moment(Instant.ofEpochMilli(all.end())));
            }
            SpanReport report = SpanReport.read(recorded.monitor(), recorded.incidents(), span);
            commandLine.getOut().print(format == ReportFormat.JSON ? report.json() : report.html());
            return ExitCode.OK;
        } catch (IOException e) {
            return FailureReport.tell(commandLine, Words.reason(e));
        }
    }

    private static long time(String text, ZonedDateTime now, CommandLine commandLine) {
        try {
            ZonedDateTime time = parse(text.strip().replace(' ', 'T'), now);
            if (time.getYear() < 1970 || time.getYear() > 9999) {
                throw new DateTimeException("out of range");
            }
            return time.toInstant().toEpochMilli();
        } catch (DateTimeException e) {
            throw new ParameterException(
                    commandLine,
                    "'" + text + "' is not a time. Write it as 2026-03-14T03:10:00Z, 2026-03-14 03:10, 03:10 or 90m.",
                    e);
        }
    }

    static ZonedDateTime parse(String text, ZonedDateTime now) {
        Matcher ago = AGO.matcher(text);
        if (ago.matches()) {
            return now.minus(Duration.parse((ago.group(2).equals("d") ? "P" : "PT") + ago.group(1) + ago.group(2)));
        }
        if (!text.contains("-")) {
            ZonedDateTime today = now.with(LocalTime.parse(text));
            return today.isAfter(now) ? today.minusDays(1) : today;
        }
        if (!text.contains("T")) {
            return LocalDate.parse(text).atStartOfDay(now.getZone());
        }
        var time = DateTimeFormatter.ISO_DATE_TIME.parseBest(text, ZonedDateTime::from, LocalDateTime::from);
        return time instanceof ZonedDateTime zoned
                ? zoned
                : LocalDateTime.from(time).atZone(now.getZone());
    }
}
