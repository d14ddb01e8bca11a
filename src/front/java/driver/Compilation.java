import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;

/** Compiles one operand, with those of its neighbours that javac asks for. */
final class Compilation {
    private static final List<String> OPTIONS =
            List.of("-g", "-proc:none", "-nowarn", "-Xprefer:source", "-Xmaxerrs", "20");

    private final JavaCompiler javac;
    private final Channel channel;
    private final RemoteFiles files;
    private final RemoteFiles.Input operand;
    private final List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>();

    Compilation(JavaCompiler javac, JavaFileManager jdk, Channel channel) {
        this.javac = javac;
        this.channel = channel;
        files = new RemoteFiles(jdk, channel);
        operand = files.input("", JavaFileObject.Kind.SOURCE);
    }

    private JavacTask task(JavaFileObject source, DiagnosticListener<JavaFileObject> listener) {
        return (JavacTask) javac.getTask(Writer.nullWriter(), files, listener, OPTIONS, null,
                                         List.of(source));
    }

    private void compile() {
        errors.clear();
        files.outputs.clear();
        boolean hasSucceeded = task(operand, diagnostic -> {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR)
                errors.add(diagnostic);
        }).call();
        if (!hasSucceeded && errors.isEmpty())
            throw new IllegalStateException("it ran out of stack or memory");
    }

    private static RemoteFiles.Input sourceOf(Diagnostic<? extends JavaFileObject> error) {
        JavaFileObject file = error.getSource();
        return file instanceof RemoteFiles.Input && file.getKind() == JavaFileObject.Kind.SOURCE
                && error.getPosition() >= 0 ? (RemoteFiles.Input) file : null;
    }

    // javac's own columns expand tabs.
    private void sendAt(String kind, RemoteFiles.Input source, long position, String text) {
        String before = source.text.substring(0, (int) Math.min(position, source.text.length()));
        channel.send(kind, source.name, before.chars().filter(c -> c == '\n').count() + 1,
                     before.codePointCount(before.lastIndexOf('\n') + 1, before.length()) + 1, text);
    }

    private void report(String severity, Diagnostic<? extends JavaFileObject> error, String text) {
        if (sourceOf(error) == null)
            channel.send(severity, "", 1, 1, text);
        else
            sendAt(severity, sourceOf(error), error.getPosition(), text);
    }

    /** Returns whether a source has changed. */
    private boolean cutMissingLibraries() throws IOException {
        Map<RemoteFiles.Input, MissingLibraries> parsed = new LinkedHashMap<>();
        Set<RemoteFiles.Input> changed = new HashSet<>();
        for (Diagnostic<? extends JavaFileObject> error : errors) {
            RemoteFiles.Input source = sourceOf(error);
            if (source != null && !parsed.containsKey(source)) {
                JavacTask task = task(source, ignored -> {});
                parsed.put(source, new MissingLibraries(task.parse().iterator().next(),
                        Trees.instance(task).getSourcePositions(), source.text));
            }
            String part = source == null ? null : parsed.get(source).cut(error);
            if (part != null && (changed.add(source) || !part.equals("main")))
                report("warning", error, error.getMessage(Locale.ROOT).split("\\R")[0] + ", so "
                        + part + " is left out");
        }
        for (RemoteFiles.Input source : changed)
            source.text = parsed.get(source).finish();
        return !changed.isEmpty();
    }

    /** The class that is named like the file; or else its only one, or its only public one. */
    private void reportClass(String fileName) throws IOException {
        JavacTask task = task(operand, ignored -> {});
        CompilationUnitTree unit = task.parse().iterator().next();
        Map<String, Long> starts = new HashMap<>();
        List<String> all = new ArrayList<>(), classes = new ArrayList<>(), open = new ArrayList<>();
        for (Tree declaration : unit.getTypeDecls()) {
            if (!(declaration instanceof ClassTree))
                continue;
            ClassTree type = (ClassTree) declaration;
            String name = type.getSimpleName().toString();
            all.add(name);
            starts.put(name, Trees.instance(task).getSourcePositions().getStartPosition(unit, type));
            if (type.getKind() == Tree.Kind.CLASS)
                classes.add(name);
            if (classes.contains(name) && type.getModifiers().getFlags().contains(Modifier.PUBLIC))
                open.add(name);
        }
        String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
        for (List<String> names : List.of(all.contains(fileName) ? List.of(fileName) : all, classes, open))
            if (names.size() == 1) {
                sendAt("operand", operand, Math.max(starts.get(names.get(0)), 0), prefix + names.get(0));
                return;
            }
        channel.send("error", "", 1, 1, all.isEmpty() ? "there is no class in this file"
                : "none of the classes " + String.join(", ", all) + " is named like the file; "
                        + "make just one of them public");
    }

    void run(String fileName) throws IOException {
        do
            compile();
        while (cutMissingLibraries());
        for (Diagnostic<? extends JavaFileObject> error : errors)
            report("error", error, error.getMessage(Locale.ROOT));
        if (!errors.isEmpty())
            return;
        files.outputs.forEach((name, output) ->
                channel.send("class", name, output.source.name, output.bytes.toByteArray()));
        reportClass(fileName);
    }
}
