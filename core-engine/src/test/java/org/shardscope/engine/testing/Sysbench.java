package org.shardscope.engine.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.engine.wire.ServerAddress;

/** The sysbench on the PATH, on one table.  An error fails the run, but for a deadlock, which it retries. */
public record Sysbench(ServerAddress target, int rows, int threads) {
    private static final Pattern RATE = Pattern.compile("transactions: +\\d+ +\\(([\\d.]+) per sec");

    public Sysbench(ServerAddress target) {
        this(target, 100_000, 8);
    }

    public Sysbench withRows(int count) {
        return new Sysbench(target, count, threads);
    }

    public Sysbench withThreads(int count) {
        return new Sysbench(target, rows, count);
    }

    public void cleanUp() {
        var _ = call("oltp_read_write", "cleanup");
    }

    /** Repeats one query, whose {@code %d} is a random row's number. */
    public double runQuery(String query, Duration time) {
        try {
            Path script = Files.writeString(Files.createTempFile("query", ".lua"), """
                    sysbench.cmdline.options = {table_size = {"", 0}, auto_inc = {"", false}}
                    function thread_init() con = sysbench.sql.driver():connect() end
                    function event() con:query(string.format([[%s]], sysbench.rand.uniform(1, sysbench.opt.table_size))) end
                    """.formatted(query));
            try {
                return run(script.toString(), time);
            } finally {
                Files.delete(script);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void prepare() {
        var _ = call("oltp_read_write", "prepare");
    }

    /** Returns transactions a second. */
    public double run(String workload, Duration time) {
        String report = call(workload, "--time=" + time.toSeconds(), "--threads=" + threads, "run");
        Matcher rate = RATE.matcher(report);
        assertThat(rate.find()).as(report).isTrue();
        return Double.parseDouble(rate.group(1));
    }

    private String call(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "sysbench",
                "--db-driver=mysql",
                "--mysql-host=" + target.host(),
                "--mysql-port=" + target.port(),
                "--mysql-user=" + target.user(),
                "--mysql-password=" + target.password(),
                "--mysql-db=" + target.database(),
                "--table-size=" + rows,
                "--auto_inc=off",
                "--db-ps-mode=disable",
                "--rand-type=uniform"));
        command.addAll(List.of(arguments));
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.onExit().join().exitValue()).as(output).isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
