package io.offsetlab.launcher.cells;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.Tree.Kind;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Finds the names that a statement takes from other statements. A method's name ends in "()". */
final class NamesUsed extends TreeScanner<@Nullable Void, @Nullable Void> {
  /** Where a statement, a declaration and an expression may each stand. */
  private static final List<String> CONTEXTS =
      List.of("class $ { {%s\n;} }", "class $ {%s\n;}", "class $ { Object $ = %s\n;}");

  private static final Set<Kind> SCOPES =
      Set.of(
          Kind.BLOCK,
          Kind.METHOD,
          Kind.LAMBDA_EXPRESSION,
          Kind.FOR_LOOP,
          Kind.ENHANCED_FOR_LOOP,
          Kind.TRY,
          Kind.CATCH,
          Kind.SWITCH,
          Kind.SWITCH_EXPRESSION);

  private final Set<String> used = new LinkedHashSet<>();
  private final Deque<Set<String>> scopes = new ArrayDeque<>(List.of(new HashSet<>()));

  private NamesUsed() {}

  /** None for a statement with a syntax error, which will not run. */
  static Set<String> by(String statement) {
    for (String context : CONTEXTS) {
      DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
      Iterable<? extends CompilationUnitTree> trees = parse(context.formatted(statement), problems);
      if (problems.getDiagnostics().stream().noneMatch(d -> d.getKind() == Diagnostic.Kind.ERROR)) {
        NamesUsed names = new NamesUsed();
        names.scan(trees, null);
        return names.used;
      }
    }
    return Set.of();
  }

  private static Iterable<? extends CompilationUnitTree> parse(
      String source, DiagnosticCollector<JavaFileObject> problems) {
    JavaFileObject file =
        new SimpleJavaFileObject(URI.create("cell:/Cell.java"), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return source;
          }
        };
    var task =
        ToolProvider.getSystemJavaCompiler()
            .getTask(null, null, problems, List.of("-proc:none"), null, List.of(file));
    try {
      return ((JavacTask) task).parse();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public @Nullable Void scan(@Nullable Tree tree, @Nullable Void none) {
    if (tree == null || tree instanceof AnnotationTree) {
      return null;
    }
    declare(tree);
    boolean opensScope = tree instanceof ClassTree || SCOPES.contains(tree.getKind());
    if (opensScope) {
      scopes.push(new HashSet<>());
    }
    if (tree instanceof ClassTree type) {
      type.getMembers().forEach(this::declare);
    }
    if (tree instanceof IdentifierTree name) {
      use(name.getName().toString());
    } else if (tree instanceof MethodInvocationTree call
        && call.getMethodSelect() instanceof IdentifierTree name) {
      use(name.getName() + "()");
      scan(call.getArguments(), null);
    } else if (tree instanceof AssignmentTree set && set.getVariable() instanceof IdentifierTree) {
      scan(set.getExpression(), null);
    } else {
      super.scan(tree, null);
    }
    if (opensScope) {
      scopes.pop();
    }
    return null;
  }

  private void declare(Tree tree) {
    if (tree instanceof VariableTree variable) {
      scopes.getFirst().add(variable.getName().toString());
    } else if (tree instanceof MethodTree method) {
      scopes.getFirst().add(method.getName() + "()");
    } else if (tree instanceof ClassTree type) {
      scopes.getFirst().add(type.getSimpleName().toString());
    }
  }

  private void use(String name) {
    if (scopes.stream().noneMatch(scope -> scope.contains(name))) {
      used.add(name);
    }
  }
}
