package dev.muster.document;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;
import org.springframework.util.unit.DataSize;

/**
 * How much input Muster takes.
 *
 * @param body a request's body; also what a YAML text's aliases may expand to
 * @param yamlLine one line of YAML
 * @param batch requests in one body
 * @param values objects, lists and scalars in one body, since each takes two bytes to write and a hundred to hold
 * @param nesting objects and lists within each other
 * @param runLog what is kept of one run's log
 */
@ConfigurationProperties("muster.limits")
public record Limits(
        @DefaultValue("32MB") DataSize body,
        @DefaultValue("2MB") DataSize yamlLine,
        @DefaultValue("10000") int batch,
        @DefaultValue("1000000") int values,
        @DefaultValue("200") int nesting,
        @DefaultValue("1MB") DataSize runLog) {

    // Trees are walked by recursion, so a thread's stack must hold this many levels.
    static final int DEEPEST = 1000;

    public Limits {
        requireSize("body", body);
        requireSize("yaml-line", yamlLine);
        requireSize("run-log", runLog);
        Assert.isTrue(batch >= 1, "muster.limits.batch must be at least 1");
        Assert.isTrue(values >= 1, "muster.limits.values must be at least 1");
        Assert.isTrue(nesting >= 1 && nesting <= DEEPEST, "muster.limits.nesting must be from 1 to " + DEEPEST);
    }

    private static void requireSize(String name, DataSize size) {
        Assert.isTrue(
                size.toKilobytes() >= 1 && size.compareTo(DataSize.ofGigabytes(1)) <= 0,
                "muster.limits." + name + " must be from 1KB to 1GB");
    }
}
