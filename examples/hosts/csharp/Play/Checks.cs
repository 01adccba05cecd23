using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
#if NET
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
#endif
using System.Runtime.CompilerServices;
using Duels;

/// <summary>Tests of Duels/, which need no test framework and so no package.</summary>
static class Checks
{
    public static void Run()
    {
        ResumingAtEveryStepChangesNothing();
        AViewOutlivesItsBattle();
        FailuresBecomeExceptions();
        OnlyPlainValuesCross();
#if NET
        NothingNeedsReflectionOrAJit();
#endif
        Console.WriteLine("The C# interface works.");
    }

    static void ResumingAtEveryStepChangesNothing()
    {
        using Battle uninterrupted = Battle.Start(Program.Settings);
        byte[] save = uninterrupted.Save();
        for (int step = 0; !uninterrupted.Look().IsOver; step++)
        {
            using Battle resumed = Battle.Load(save);
            Expect(Advance(resumed, step).SequenceEqual(Advance(uninterrupted, step)));
            Expect(resumed.Checksum() == uninterrupted.Checksum());
            save = resumed.Save();
        }
        Expect(uninterrupted.Look().Round > 3);
    }

    /// <summary>Steps, or gives a command that varies with the step. Returns the events.</summary>
    static IEnumerable<(DuelEventKind, uint?, long, string)> Advance(Battle battle, int step)
    {
        Prompt? prompt = battle.Look().Prompts.FirstOrDefault();
        int[] choices = Enumerable.Range(0, prompt?.Commands.Count ?? 0)
            .Where(index => prompt!.Commands[index].Key != "Flee")
            .ToArray();
        View view = prompt == null ? battle.Step() : battle.Choose(prompt, choices[step % choices.Length]);
        return view.Events.Select(one => (one.Kind, one.Entity?.Id, one.Amount, one.Text));
    }

    static void AViewOutlivesItsBattle()
    {
        View prompt, blow, warning;
        using (Battle battle = Battle.Start(Program.Settings))
        {
            battle.Step();
            prompt = battle.Step();
            blow = battle.Choose(prompt.Prompts[0], 0);
            battle.Choose(battle.Step().Prompts[0], 0);
            warning = battle.Step();
        }
        Expect(prompt is { State: DuelState.Prompt, Round: 1 });
        Expect(prompt.Prompts.Single().Who.Name == "Knight");
        Expect(prompt.Prompts[0].Commands[1] is { Key: "Defend", Target: null });
        Expect(prompt.Prompts[0].Commands[5] is { Key: "Heal", Target: { Id: 1, Name: "Zoë" } });
        Expect(prompt.Entities[2].Statuses.Single() is { Key: "Shield", Strength: 60, Turns: 0 });

        BattleEvent hit = blow.Events.Single(one => one.Kind == DuelEventKind.Hit);
        Expect(hit is { Entity: { Id: 2 }, Other: { Id: 0 }, Amount: 0, Absorbed: > 0 });

        Expect(warning.Events.Single(one => one.IsTelegraph).Key == "Crush");
        Expect(warning.Entities[0] is { Side: DuelSide.Party, Hp: < 150, MaxHp: 150, Intent: null });
        Expect(warning.Entities[2] is { Side: DuelSide.Enemies, Presence: DuelPresence.Up });
        Expect(warning.Entities[2].Intent is { Target: { Id: 0 }, Power: 18, Blows: 2 });
    }

    static void FailuresBecomeExceptions()
    {
        Battle battle = Battle.Start(Program.Settings);
        byte[] damaged = battle.Save();
        damaged[^1] ^= 1;
        Expect(Thrown<DuelException>(() => Battle.Load(damaged)).Message.Contains("damaged"));
        Expect(Failure(() => Battle.Load(Array.Empty<byte>())) == DuelResult.BadSave);
        Expect(Failure(() => Battle.Start(default)) == DuelResult.BadSettings);
        battle.Step();
        Prompt first = battle.Step().Prompts[0];
        Expect(Failure(() => battle.Choose(first, -1)) == DuelResult.BadIndex);
        battle.Choose(first, 0);
        Expect(Failure(() => battle.Choose(first, 0)) == DuelResult.NoPrompt);
        battle.Choose(battle.Step().Prompts[0], 0);
        battle.Step();
        battle.Step();
        Expect(Failure(() => battle.Choose(first, 0)) == DuelResult.Stale);
        battle.Dispose();
        battle.Dispose();
        Thrown<ObjectDisposedException>(() => battle.Step());
    }

    /// <summary>Nothing is marshalled and nothing calls back, which is where runtimes differ.</summary>
    static void OnlyPlainValuesCross()
    {
        MethodInfo[] imports = typeof(Native).GetMethods(BindingFlags.Public | BindingFlags.Static);
        Expect(imports.Any() && imports.All(import => IsPlain(import.ReturnType)));
        Expect(imports.SelectMany(import => import.GetParameters()).All(one => IsPlain(one.ParameterType)));
    }

    static bool IsPlain(Type type) => type switch
    {
        { IsPointer: true } => IsPlain(type.GetElementType()!),
        { IsPrimitive: true } => type != typeof(bool) && type != typeof(char),
        { IsEnum: true } => true,
        { IsValueType: true } => type.GetFields().All(field => IsPlain(field.FieldType)),
        _ => false,
    };

    // Mono runs a build against .NET Standard, which has no System.Reflection.Metadata.
#if NET
    /// <summary>IL2CPP compiles ahead of time, and strips what only reflection would reach.</summary>
    static void NothingNeedsReflectionOrAJit()
    {
        string[] banned =
        {
            "System.Reflection.", "System.Linq.Expressions.", "System.Activator",
            "System.Runtime.CompilerServices.CallSite",
        };
        using var assembly = new PEReader(File.OpenRead(typeof(Battle).Assembly.Location));
        MetadataReader metadata = assembly.GetMetadataReader();
        string[] used = metadata.TypeReferences.Select(metadata.GetTypeReference)
            .Select(type => $"{metadata.GetString(type.Namespace)}.{metadata.GetString(type.Name)}")
            .ToArray();
        Expect(used.Contains("System.IDisposable"));
        Expect(!used.Any(name => banned.Any(name.StartsWith)));
    }
#endif

    static DuelResult Failure(Action call) => Thrown<DuelException>(call).Result;

    static T Thrown<T>(Action call) where T : Exception
    {
        try
        {
            call();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new Exception($"No {typeof(T).Name} was thrown.");
    }

    static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds)
        {
            throw new Exception($"The check on line {line} failed.");
        }
    }
}
