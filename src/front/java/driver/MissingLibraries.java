import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.tools.Diagnostic;

/**
 * Cuts out of a source what needs a missing library, where that cannot change the meaning of the
 * rest: an import that only `main` uses, if anything does, and the body of `main`. That method
 * becomes native, so a call of it is not supported. All lines keep their numbers.
 */
final class MissingLibraries extends TreeScanner<Void, Void> {
    private final CompilationUnitTree unit;
    private final SourcePositions positions;
    private final StringBuilder text;
    private final List<MethodTree> mains = new ArrayList<>();
    private final Set<String> usedNames = new HashSet<>(); // outside the bodies of `mains`

    MissingLibraries(CompilationUnitTree unit, SourcePositions positions, String text) {
        this.unit = unit;
        this.positions = positions;
        this.text = new StringBuilder(text);
        scan(unit.getTypeDecls(), null);
    }

    @Override public Void visitIdentifier(IdentifierTree identifier, Void nothing) {
        usedNames.add(identifier.getName().toString());
        return null;
    }

    @Override public Void visitMethod(MethodTree method, Void nothing) {
        if (!method.getName().contentEquals("main") || method.getBody() == null
                || method.getReturnType() == null || !method.getTypeParameters().isEmpty()
                || !method.getModifiers().getFlags().contains(Modifier.STATIC))
            return super.visitMethod(method, null);
        mains.add(method);
        scan(method.getModifiers(), null);
        scan(method.getReturnType(), null);
        scan(method.getParameters(), null);
        return scan(method.getThrows(), null);
    }

    private int start(Tree tree) {
        return (int) positions.getStartPosition(unit, tree);
    }

    private int end(Tree tree) {
        return (int) positions.getEndPosition(unit, tree);
    }

    private boolean holds(Tree tree, Diagnostic<?> error) {
        return start(tree) <= error.getPosition() && error.getPosition() < end(tree);
    }

    private void blank(Tree tree) {
        for (int i = start(tree); i < end(tree); i++)
            if (text.charAt(i) != '\n')
                text.setCharAt(i, ' ');
    }

    // Without the import, a name that is used might stand for another class, such as java.util's.
    private boolean isUsed(ImportTree declaration) {
        Tree name = declaration.getQualifiedIdentifier();
        return !(name instanceof MemberSelectTree)
                || usedNames.contains(((MemberSelectTree) name).getIdentifier().toString());
    }

    /** Returns what is left out because of the error, or null if that cannot be done. */
    String cut(Diagnostic<?> error) {
        if (!error.getCode().startsWith("compiler.err.cant.resolve")
                && !error.getCode().equals("compiler.err.doesnt.exist"))
            return null;
        for (ImportTree declaration : unit.getImports())
            if (holds(declaration, error) && !isUsed(declaration)) {
                blank(declaration);
                return "this import";
            }
        for (MethodTree main : mains)
            if (holds(main.getBody(), error))
                return "main";
        return null;
    }

    /** The source after all cuts. Any `main` goes, since it may have used an import that is gone. */
    String finish() {
        for (int i = mains.size() - 1; i >= 0; i--) {
            MethodTree main = mains.get(i);
            blank(main.getBody());
            text.setCharAt(start(main.getBody()), ';');
            text.insert(start(main.getReturnType()), "native ");
        }
        return text.toString();
    }
}
