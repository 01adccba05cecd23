using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

/// <summary>Runs a game's assembly under the conditions that Godot 4's editor gives it.</summary>
/// <remarks>
/// The arguments are the assembly's full path and, optionally, --unload. Godot can unload the assembly
/// in the editor's own process, but not in a game that the editor starts.
/// </remarks>
static class Loader
{
    static void Main(string[] arguments)
    {
        // An unhandled exception would abort, and .ci/hosts expects one, which should leave no core dump.
        AppDomain.CurrentDomain.UnhandledException += (_, unhandled) =>
        {
            Console.Error.WriteLine(unhandled.ExceptionObject);
            Environment.Exit(1);
        };
        string game = arguments[0];
        bool unload = arguments.Contains("--unload");
        // Godot starts .NET with no base directory, and then makes it the assembly's folder.
        AppContext.SetData("APP_CONTEXT_BASE_DIRECTORY", Path.GetDirectoryName(game) + "/");

        WeakReference context = Play(game, unload);
        for (int collections = 0; unload && context.IsAlive; collections++)
        {
            if (collections == 100)
            {
                throw new Exception("Something keeps the game's assembly from unloading.");
            }
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    // Inlined, its locals could keep the context alive.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Play(string game, bool unload)
    {
        var context = new GameContext(game, unload);
        Assembly assembly = context.LoadFromStream(new MemoryStream(File.ReadAllBytes(game)));
        MethodInfo main = assembly.GetType("Program")!.GetMethod("Main", BindingFlags.NonPublic | BindingFlags.Static)!;
        main.CreateDelegate<Action<string[]>>()(Array.Empty<string>());
        if (unload)
        {
            context.Unload();
        }
        return new WeakReference(context, trackResurrection: true);
    }

    /// <summary>Like Godot's, it finds the native libraries that the game's .deps.json lists.</summary>
    sealed class GameContext : AssemblyLoadContext
    {
        readonly AssemblyDependencyResolver listed;

        public GameContext(string game, bool canUnload) : base(canUnload) => listed = new(game);

        protected override IntPtr LoadUnmanagedDll(string name) =>
            listed.ResolveUnmanagedDllToPath(name) is string path ? LoadUnmanagedDllFromPath(path) : IntPtr.Zero;
    }
}
