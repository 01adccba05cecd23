using System;
using System.IO;
using System.Linq;
using Duels;

/// <summary>Plays a duel on the console, and saves and resumes it on the way.</summary>
static class Program
{
    public static readonly DuelSettings Settings =
        new() { seed = 7, hero_hp = 150, boss_hp = 200, round_limit = 30 };

    static void Main(string[] arguments)
    {
        if (arguments.Contains("--check"))
        {
            Checks.Run();
            return;
        }

        string file = Path.GetTempFileName();
        using (Battle battle = Battle.Start(Settings))
        {
            PlayUntil(battle, view => view.Round == 4);
            File.WriteAllBytes(file, battle.Save());
        }
        Console.WriteLine("-- Saved and resumed --");
        using (Battle battle = Battle.Load(File.ReadAllBytes(file)))
        {
            File.Delete(file);
            PlayUntil(battle, view => view.IsOver);
            Console.WriteLine($"Checksum {battle.Checksum():x16}");
        }
    }

    static void PlayUntil(Battle battle, Func<View, bool> stop)
    {
        View view = battle.Look();
        while (!view.IsOver && !stop(view))
        {
            if (view.State == DuelState.Prompt)
            {
                DrawEntities(view);
                // A game would offer the prompt's Commands as a menu. The first is an attack.
                view = battle.Choose(view.Prompts[0], 0);
            }
            else
            {
                view = battle.Step();
            }
            DrawEvents(view);
        }
    }

    static void DrawEvents(View view)
    {
        foreach (BattleEvent happened in view.Events.Where(one => one.Text != ""))
        {
            string banner = happened.IsTelegraph ? $">> {happened.Entity!.Name}: " : "";
            Console.WriteLine(banner + happened.Text);
        }
    }

    static void DrawEntities(View view)
    {
        foreach (Combatant entity in view.Entities)
        {
            string statuses = string.Concat(entity.Statuses.Select(status => $", {status.Text}"));
            string next = entity.Intent == null ? "" : $", next: {entity.Intent.Key}";
            Console.WriteLine($"    {entity.Who.Name} {entity.Hp}/{entity.MaxHp}{statuses}{next}");
        }
    }
}
